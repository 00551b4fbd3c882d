using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A write through a span that was taken before a launch is kept, or on a GPU reported.
public class HeldResidentSpans : Case
{
    const int Large = 300_000;

    [EntryPoint]
    static void Increase(IntResidentArray values, int count) => Parallel.For(0, count, i => values[i]++);

    [EntryPoint]
    static void Copy(IntResidentArray from, int index, IntResidentArray to) => to[0] = from[index];

    static void KeptOrReported(HybRunner runner, Action program)
    {
        if (runner.Flavor == "CUDA") Expect.Throws<InvalidOperationException>(program, "AsSpan()");
        else program();
    }

    public override void Check(HybRunner runner)
    {
        var increase = runner.Bind(Increase);
        var copy = runner.Bind(Copy);
        using var result = new IntResidentArray(1);

        using var small = new IntResidentArray(4);
        Span<int> span = small.AsSpan();
        for (int round = 0; round < 3; round++)
        {
            span.Clear();
            span[1] = round;
            increase(small, 4);
            Expect.Same([1, round + 1, 1, 1], span.ToArray(), "counters that are cleared for each launch");
        }

        using var input = new IntResidentArray(Large);
        span = input.AsSpan();
        for (int round = 0; round < 3; round++)
        {
            span.Fill(round);
            copy(input, Large - 1, result);
            Expect.Same(round, result[0], "an input that is filled for each launch");
        }

        using var refreshed = new IntResidentArray(Large);
        span = refreshed.AsSpan();
        for (int round = 0; round < 3; round++) copy(refreshed, 0, result);
        span[^1] = 7;
        refreshed.RefreshDevice();
        copy(refreshed, Large - 1, result);
        Expect.Same(7, result[0], "with RefreshDevice");

        using var halves = new IntResidentArray(Large);
        KeptOrReported(runner, () =>
        {
            Span<int> held = halves.AsSpan();
            increase(halves, Large / 2);
            held[^1] = 50;
            halves.RefreshHost();
        });
        copy(halves, Large - 1, result);
        Expect.Same((1, 50), (halves[Large / 2 - 1], result[0]), "where no kernel wrote");

        KeptOrReported(runner, () =>
        {
            using var values = new IntResidentArray(Large);
            ref int last = ref values.AsSpan()[^1];
            increase(values, Large);
            last = 50;
            Expect.Same(50, values[Large - 1], "over a kernel's result");
        });
        KeptOrReported(runner, () =>
        {
            using var values = new IntResidentArray(Large);
            Span<int> held = values.AsSpan();
            increase(values, Large);
            held.Clear();
            increase(values, Large);
            Expect.Same(1, values[Large - 1], "the same bytes again");
        });
        KeptOrReported(runner, () =>
        {
            var values = new IntResidentArray(Large);
            Span<int> held = values.AsSpan();
            copy(values, Large - 1, result);
            held[^1] = 50;
            copy(values, Large - 1, result);
            Expect.Same(50, result[0], "seen only through another array");
            GC.KeepAlive(values);
        });
        KeptOrReported(runner, () =>
        {
            using var values = new IntResidentArray(Large);
            Span<int> held = values.AsSpan();
            using HybRecording recording = runner.Record(() => copy(values, Large - 1, result));
            recording.Replay();
            held[^1] = 50;
            recording.Replay();
        });
    }
}
