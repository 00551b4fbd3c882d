global using System.Runtime.InteropServices;
global using Hybridizer.Runtime.CUDAImports;
global using static Hybridizer.Runtime.CUDAImports.CUDAIntrinsics;

abstract class Bug
{
    public abstract void Run(HybRunner runner);

    protected static int[] Counting(int count) => [.. Enumerable.Range(1, count)];

    protected static void Show<T>(T[] results) => Console.WriteLine(string.Join(' ', results.Take(8)));
}

static class Program
{
    static int Main(string[] args)
    {
        try
        {
            ((Bug)Activator.CreateInstance(Type.GetType(args[0], true)!)!).Run(HybRunner.Cuda());
            return 0;
        }
        catch (Exception error)
        {
            Console.WriteLine($"{error.GetType().Name}: {error.Message}");
            return 1;
        }
    }
}
