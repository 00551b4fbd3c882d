using System;
using Hybridizer.Runtime.CUDAImports;

// A kernel that runs out of stack or heap, or meets a class that the build never saw, faults and harms nothing.
public class ExhaustedResources : Case
{
    public class Source
    {
        public virtual int Value => 1;
    }

    public sealed class Special<T> : Source
    {
        public override int Value => 2;
    }

    public sealed class Constant : Source
    {
        public override int Value => 3;
    }

    // Two billion of these fit in no machine.
    [System.Runtime.CompilerServices.InlineArray(128)]
    struct Page
    {
        long first;
    }

    static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) * 3 ^ Depth(n & 0) + n;

    [EntryPoint]
    public static void Recurse(int n, int[] result) => result[0] = Depth(n);

    [EntryPoint]
    public static void Allocate(int n, int[] result)
    {
        var scratch = new Page[n];
        scratch[result[0] % n][1] = n;
        result[0] = (int)scratch[0][1];
    }

    [EntryPoint]
    public static void Read(Source source, int[] result) => result[0] = source.Value;

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        int[] result = [0];
        Expect.Throws<OutOfMemoryException>(() => kernels.Allocate(2_000_000_000, result), "ExhaustedResources.cs(");
        kernels.Allocate(10, result);
        Expect.Same(10, result[0], "a small allocation");

        Expect.Throws<InsufficientExecutionStackException>(() => kernels.Recurse(int.MaxValue, result),
            "ExhaustedResources.cs(");
        kernels.Recurse(10, result);
        Expect.Same(Depth(10), result[0], "a shallow recursion");

        var unseen = (Source)Activator.CreateInstance(typeof(Special<>).MakeGenericType(typeof(Guid)));
        Expect.Throws<NotSupportedException>(() => kernels.Read(unseen, result), "HybridRegisterTemplate");
        kernels.Read(new Constant(), result);
        Expect.Same(3, result[0], "a known class");
    }
}
