using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A loop gives back its garbage, here far more than a GPU's heap holds, and spares only what it leaves.
public class MadeAmongGarbage : Case
{
    [EntryPoint]
    static void Run(List<int>[] results, int scratchLength) => Parallel.For(0, results.Length, i =>
    {
        var scratch = new int[scratchLength];
        var kept = new List<int>();
        for (int k = 0; k < i % 11; k++) kept.Add(scratch[(i + k) % scratchLength] += i + k);
        results[i] = kept;
    });

    public override void Check(HybRunner runner)
    {
        var results = new List<int>[1_000_000];
        runner.Bind(Run)(results, 2000);
        for (int i = 0; i < results.Length; i++)
            Expect.True(results[i].Count == i % 11 && (i % 11 == 0 || results[i][^1] == i + i % 11 - 1), "a list");
    }
}
