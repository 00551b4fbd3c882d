using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Stop and Break, in loops of each kind, and what their results say.
public class EarlyLoopExits : Case
{
    static long Describe(ParallelLoopResult result) => result.IsCompleted ? -1 : result.LowestBreakIteration ?? -2;

    [EntryPoint]
    public static void Search(List<int> values, int wanted, int[] visited, long[] results)
    {
        results[0] = Describe(Parallel.For(0, visited.Length, (i, state) =>
        {
            visited[i] = 1;
            if (values[i] == wanted) state.Break();
        }));
        results[1] = Describe(Parallel.ForEach(values, () => 0L, (value, state, index, sum) =>
        {
            if (value == wanted) state.Stop();
            return state.ShouldExitCurrentIteration ? sum : sum + index;
        }, _ => { }));
        results[2] = Describe(Parallel.For(5, long.MaxValue, (i, state) =>
        {
            if (i % 1_500_007 == wanted + 2000) state.Break();
        }));
    }

    [EntryPoint]
    public static void Inner(long[] results) => Parallel.For(0, results.Length, i =>
        results[i] = Describe(Parallel.For(0, 20, new ParallelOptions { MaxDegreeOfParallelism = 2 }, (k, state) =>
        {
            if (k >= i) state.Break();
        })));

    [EntryPoint]
    public static void Both(int count, ParallelOptions options) => Parallel.For(0, count, options, (_, state) =>
    {
        state.Stop();
        state.Break();
    });

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        List<int> values = [.. Enumerable.Range(0, 30_000).Select(i => i % 9001)];
        foreach (int wanted in new[] { 7000, -1, 1_200_000 })
        {
            long[] want = new long[3], got = new long[3];
            int[] visited = new int[values.Count];
            Search(values, wanted, new int[values.Count], want);
            kernels.Search(values, wanted, visited, got);
            Expect.Same(want, got, $"the search for {wanted}");
            Expect.True(visited.Take(want[0] < 0 ? visited.Length : (int)want[0]).All(mark => mark == 1),
                "earlier ones ran");
        }
        long[] inner = new long[30];
        kernels.Inner(inner);
        Expect.Same([.. Enumerable.Range(0, 30).Select(i => i < 20 ? i : -1L)], inner, "inner loops");
        using var source = new CancellationTokenSource();
        var options = new ParallelOptions { CancellationToken = source.Token };
        Expect.Throws<InvalidOperationException>(() => kernels.Both(10, options), "after Stop");
        source.Cancel();
        Expect.Throws<OperationCanceledException>(() => kernels.Both(10, options));
    }
}
