using Hybridizer.Runtime.CUDAImports;

static class Hello
{
    [EntryPoint]
    public static void Add(double[] a, double[] b) => Parallel.For(0, a.Length, i => a[i] += b[i]);

    // With an argument this is the empty .NET program: it does not even load Hybridizer.
    static void Main(string[] arguments)
    {
        if (arguments.Length == 0) Greet();
    }

    static void Greet()
    {
        double[] a = [1, 2, 3], b = [10, 20, 30];
        HybRunner.Cuda().Bind(Add)(a, b);
        Console.WriteLine($"{a[0]} {a[1]} {a[2]}");
    }
}
