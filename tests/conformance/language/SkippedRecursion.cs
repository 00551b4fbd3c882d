// One kernel passes a constant with which a helper never comes to its recursion.
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

public class SkippedRecursion : Case
{
    static int Depth(int[] links, int at) => links[at] < 0 ? 1 : 3 * Depth(links, links[at]) ^ at;

    static int Measure(int[]? links, int count)
    {
        List<int> depths = [count];
        for (int at = 0; at < count; at++) depths.Add(links is null ? -1 : Depth(links, at));
        return depths[^1] + depths.Count;
    }

    [EntryPoint]
    static void WithoutLinks(int[] results, int count) => results[0] = Measure(null, count);

    [EntryPoint]
    static void WithLinks(int[] results, int[] links) => results[1] = Measure(links, links.Length);

    public override void Check(HybRunner runner)
    {
        int[] results = new int[2], links = [-1, 0, 1];
        runner.Bind(WithoutLinks)(results, 2);
        runner.Bind(WithLinks)(results, links);
        Expect.Same(Measure(null, 2), results[0], "without links");
        Expect.Same(Measure(links, 3), results[1], "with links");
    }
}
