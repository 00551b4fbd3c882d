using System;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Arrays large enough to travel by chunk while the kernel runs, and uses of them that rule it out.
public class OverlappedCopies : Case
{
    const int Length = 3_000_017;

    public sealed class Holder
    {
        public float[] Values;
    }

    [EntryPoint]
    public static void Add(int from, int to, float[] a, byte[] b) => Parallel.For(from, to, i => a[i] += b[i]);

    [EntryPoint]
    public static void Halve(int from, int to, [Out] float[] a, float[] b) =>
        Parallel.For(from, to, i => a[i] = b[i] / 2);

    [EntryPoint]
    public static void FillSome(float[] a, byte[] b) => Parallel.For(0, a.Length, i =>
    {
        if (b[i] > 100) a[i] = -1;
    });

    [EntryPoint]
    public static void Mirror(float[] a, float[] b) => Parallel.For(0, a.Length / 2, i => a[i] = b[b.Length - 1 - i]);

    [EntryPoint]
    public static void CopyHeld(float[] a, Holder holder) =>
        Parallel.For(0, a.Length, i => a[i] = holder.Values[i] + 1);

    [EntryPoint]
    public static void Sum(byte[] b, int[] total) =>
        Parallel.For(0, b.Length, i => Interlocked.Add(ref total[0], b[i]));

    static readonly byte[] Bytes = Fill(i => (byte)(i * 7));

    static T[] Fill<T>(Func<int, T> element)
    {
        var values = new T[Length];
        for (int i = 0; i < Length; i++) values[i] = element(i);
        return values;
    }

    static void Agree<T>(HybRunner runner, T kernel, Action<T, float[]> call, string what) where T : Delegate
    {
        float[] want = Fill(i => (float)i), got = [.. want];
        call(kernel, want);
        call(runner.Bind(kernel), got);
        if (!want.AsSpan().SequenceEqual(got)) Expect.Same(want, got, what);
    }

    public override void Check(HybRunner runner)
    {
        Agree(runner, Add, (add, a) => add(0, Length, a, Bytes), "the whole range");
        Agree(runner, Add, (add, a) => add(70_001, Length - 3, a, Bytes), "part of the range");
        Agree(runner, Halve, (halve, a) => halve(0, Length, a, a), "one array as source and target");
        Agree(runner, FillSome, (fill, a) => fill(a, Bytes), "writes under a condition");
        Agree(runner, Mirror, (mirror, a) => mirror(a, a), "one array, sliced and not");
        Agree(runner, CopyHeld, (copy, a) => copy(a, new Holder { Values = a }), "an array that an object holds too");

        float[] source = Fill(i => 2f * i), target = Fill(_ => -1f);
        runner.Bind(Halve)(5, Length - 5, target, source);
        Expect.True(target.AsSpan().SequenceEqual(Fill(i => i < 5 || i >= Length - 5 ? -1f : i)), "part of an [Out]");

        int[] want = [1], got = [1];
        foreach (byte value in Bytes) want[0] += value;
        runner.Bind(Sum)(Bytes, got);
        Expect.Same(want, got, "a sum over the chunks");

        float[] partial = new float[Length];
        Expect.Throws<IndexOutOfRangeException>(() => runner.Bind(Add)(0, Length, partial, Bytes[..(Length / 2)]),
            "OverlappedCopies.cs(");
        for (int i = 0; i < Length; i++)
            Expect.True(partial[i] == 0 || (i < Length / 2 && partial[i] == Bytes[i]), "old or right after a fault");
    }
}
