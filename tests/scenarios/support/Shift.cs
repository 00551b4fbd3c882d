using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

// A generic shift of a byte takes its count modulo 32 on .NET 8, and modulo 8 on .NET 10.
public static class Shift
{
    static T Left<T>(T value, int count) where T : IShiftOperators<T, int, T> => value << count;

    [EntryPoint]
    public static void Run(byte[] values) => values[0] = Left(values[0], 9);

    public static void Show()
    {
        byte[] launched = [1], called = [1];
        HybRunner.OMP().Bind(Run)(launched);
        Run(called);
        Console.WriteLine($".NET {Environment.Version.Major} gives {called[0]}, and the kernel {launched[0]}");
    }
}
