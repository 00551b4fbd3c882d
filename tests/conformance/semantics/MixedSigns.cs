using System;
using Hybridizer.Runtime.CUDAImports;

// A comparison right after one of the other sign, on the same numbers. A negative index is less than a length, and
// still out of range. The other arm can fault too, which decides how nvcc orders the branches.
public class MixedSigns : Case
{
    readonly struct Pair(uint first, uint second)
    {
        public bool IsOrdered() => first < second;
    }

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

    static bool IsWithin(int i, int low, int high) => i >= low && i < high;

    [EntryPoint]
    public static void InRange(long[] a, long[] b, int i) =>
        b[0] = i < 3 ? IsWithin(i, 0, 3) ? a[1] : throw new ArgumentException() : b[2 * i];

    static bool IsOneOf(int i, int first, int second, int third) => i == first | i == second | i == third;

    [EntryPoint]
    public static void InList(long[] a, long[] b, int i) =>
        b[0] = i < 3 ? IsOneOf(i, 0, 1, 2) ? a[1] : throw new ArgumentException() : b[2 * i];

    [EntryPoint]
    public static void InCases(long[] a, long[] b, int i) =>
        b[0] = i < 3 ? i switch { 0 => a[1], 1 => a[1], 2 => a[1], _ => throw new ArgumentException() } : b[2 * i];

    [EntryPoint]
    public static void InStruct(long[] a, long[] b, int i)
    {
        var pair = new Pair((uint)i, (uint)a.Length);
        b[0] = i < a.Length ? pair.IsOrdered() ? a[1] : throw new ArgumentException() : b[2 * i];
    }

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
        Action<long[], long[], int>[] kernels =
        [
            Element, InCallee, Product, InSpan, Constant, SignedFirst, UnsignedFirst, InRange, InList, InCases,
            InStruct,
        ];
        foreach (var kernel in kernels)
            foreach (int i in new[] { -1, 0, 2, 4, 5, 30 })
                Expect.Same(Outcome(kernel, i), Outcome(runner.Bind(kernel), i), $"{kernel.Method.Name}({i})");
    }
}
