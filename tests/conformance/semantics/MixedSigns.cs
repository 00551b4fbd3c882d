using System;
using Hybridizer.Runtime.CUDAImports;

// A comparison right after one of the other sign, on the same numbers. A negative index is less than a length, and
// still out of range. The other arm can fault too, which decides how nvcc orders the branches.
public class MixedSigns : Case
{
    static bool Less(uint first, uint second) => first < second;

    static long At(long[] a, int i) => a[i];

    [EntryPoint]
    public static void Element(long[] a, long[] b, int i) => b[0] = i < a.Length ? a[i] : b[2 * i];

    [EntryPoint]
    public static void InCallee(long[] a, long[] b, int i) => b[0] = i < a.Length ? At(a, i) : b[2 * i];

    [EntryPoint]
    public static void Product(long[] a, long[] b, int i) =>
        b[0] = checked((int)a[1] * i) is var at && at < a.Length ? a[at] : b[2 * i];

    [EntryPoint]
    public static void InSpan(long[] a, long[] b, int i)
    {
        Span<long> span = a.AsSpan(1);
        b[0] = i < span.Length ? span[i] : b[2 * i];
    }

    [EntryPoint]
    public static void Constant(long[] a, long[] b, int i)
    {
        long[] local = [a[0], a[1], a[2]];
        b[0] = i < 3 ? local[i] : b[2 * i];
    }

    [EntryPoint]
    public static void SignedFirst(long[] a, long[] b, int i) =>
        b[0] = i < a.Length ? Less((uint)i, (uint)a.Length) ? a[1] : throw new ArgumentException() : b[2 * i];

    [EntryPoint]
    public static void UnsignedFirst(long[] a, long[] b, int i) =>
        b[0] = (uint)i > (uint)a.Length ? i > a.Length ? a[1] : throw new ArgumentException() : b[2 * i];

    static string Outcome(Action<long[], long[], int> kernel, int i)
    {
        long[] b = new long[20];
        try
        {
            kernel([5, 1, 7, 8], b, i);
            return $"{b[0]}";
        }
        catch (SystemException error)
        {
            return error.GetType().Name;
        }
    }

    public override void Check(HybRunner runner)
    {
        Action<long[], long[], int>[] kernels = [Element, InCallee, Product, InSpan, Constant, SignedFirst, UnsignedFirst];
        foreach (var kernel in kernels)
            foreach (int i in new[] { -1, 0, 2, 4, 5, 30 })
                Expect.Same(Outcome(kernel, i), Outcome(runner.Bind(kernel), i), $"{kernel.Method.Name}({i})");
    }
}
