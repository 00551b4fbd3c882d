using Hybridizer.Runtime.CUDAImports;

// Scenarios edit this file by its words: keep the two literals and the marker as they are.
class Program
{
    [EntryPoint]
    public static void Run(int[] values)
    {
        values[0] += 1; // kernel
    }

    static void Main()
    {
        int[] values = [10];
        HybRunner.Cuda().Wrap(new Program()).Run(values);
        Console.WriteLine($"result {values[0]}");
    }
}
