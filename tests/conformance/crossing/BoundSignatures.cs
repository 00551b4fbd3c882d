using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using Hybridizer.Runtime.CUDAImports;

// Bind takes any signature that an entry point may have, with types that only its own class can name.
public unsafe class BoundSignatures : Case
{
    enum Shade : short { Dark = -7 }

    struct Pair
    {
        internal double Left;
        internal float Right;
    }

    struct Boxed<T>
    {
        internal byte Tag;
        internal T Value;
    }

    delegate void Mixed(Span<Pair> pairs, ReadOnlySpan<short> steps, ref int count, in Pair given, out long sum,
        Shade shade, Boxed<int[]> boxed, int* unused, int? maybe);

    delegate void Many(byte a, double b, long c, float d, Pair e, char f, bool g, int h, double i, short j, float k,
        uint l, double m, double n, double o, double p, double q, sbyte r, Span<double> s, ref int t);

    delegate void Open(Scaler self, Span<int> values, ref int calls);

    delegate void Closed(ReadOnlySpan<int> from, out int length);

    class Scaler
    {
        [EntryPoint]
        internal virtual void Apply(Span<int> values, ref int calls) => values[calls++] = 1;
    }

    sealed class Sizer<T> : Scaler where T : struct
    {
        [EntryPoint]
        internal override void Apply(Span<int> values, ref int calls) => values[calls++] = Unsafe.SizeOf<T>();
    }

    [EntryPoint]
    static void Mix(Span<Pair> pairs, ReadOnlySpan<short> steps, ref int count, in Pair given, out long sum,
        Shade shade, Boxed<int[]> boxed, int* unused, int? maybe)
    {
        for (int i = 0; i < pairs.Length; i++) pairs[i].Left += given.Right * steps[i];
        count += steps.Length;
        sum = (long)shade + boxed.Tag + boxed.Value[1] + (maybe ?? 1000) + (unused == null ? 0 : 1);
    }

    [EntryPoint]
    static void List(byte a, double b, long c, float d, Pair e, char f, bool g, int h, double i, short j, float k,
        uint l, double m, double n, double o, double p, double q, sbyte r, Span<double> s, ref int t)
    {
        ReadOnlySpan<double> all = [a, b, c, d, e.Left, e.Right, f, g ? 8 : 0, h, i, j, k, l, m, n, o, p, q, r];
        for (t = 0; t < all.Length; t++) s[t] = all[t];
    }

    public override void Check(HybRunner runner)
    {
        Mixed mix = runner.Bind<Mixed>(Mix);
        WhileCollecting(() => CheckMixed(mix));

        double[] want = new double[19], got = new double[19];
        int count = 0;
        foreach (var (list, into) in new[] { (List, want), (runner.Bind<Many>(List), got) })
        {
            list(1, 2, 3, 4, new Pair { Left = 5, Right = 6 }, '\a', true, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, -19,
                into, ref count);
        }
        Expect.Same(want, got, "twenty parameters");

        const BindingFlags Own = BindingFlags.Instance | BindingFlags.NonPublic;
        Open open = runner.Bind(typeof(Scaler).GetMethod(nameof(Scaler.Apply), Own)!.CreateDelegate<Open>());
        int[] values = new int[3];
        int calls = 0;
        open(new Scaler(), values, ref calls);
        open(new Sizer<long>(), values, ref calls);
        runner.Bind(new Sizer<long>().Apply)(values, ref calls);
        Expect.Same([1, 8, 8], values, "an open delegate");

        runner.Bind<Closed>(values.TakeFrom)([4, 5], out int length);
        Expect.Same([4, 5, 8, 2], [.. values, length], "a closed delegate");
        runner.Bind<Closed>(((int[]?)null).TakeFrom)([], out length);
        Expect.Same(-1, length, "a delegate that is closed over null");
    }

    static void CheckMixed(Mixed mix)
    {
        Pair[] pairs = new Pair[3];
        int[] counts = [0, 40];
        mix(pairs.AsSpan(1), [2, 3, 4], ref counts[1], new Pair { Right = 0.5f }, out long sum, Shade.Dark,
            new Boxed<int[]> { Tag = 200, Value = [0, 30] }, null, 4);
        Expect.Same([0, 1, 1.5, 43, 227], [pairs[0].Left, pairs[1].Left, pairs[2].Left, counts[1], sum], "views");
    }

    // What a span or a ref leads to must not move during the launch.
    static void WhileCollecting(Action check)
    {
        var collector = new Thread(() =>
        {
            for (int i = 0; i < 20; i++) GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        });
        collector.Start();
        do check();
        while (!collector.Join(0));
    }
}

static class BoundSignaturesExtensions
{
    [EntryPoint]
    public static void TakeFrom(this int[]? values, ReadOnlySpan<int> from, out int length)
    {
        for (int i = 0; i < from.Length; i++) values![i] = from[i];
        length = values is null ? -1 : from.Length;
    }
}
