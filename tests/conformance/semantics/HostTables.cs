using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Collections that the host built are read in a kernel.
public class HostTables : Case
{
    [EntryPoint]
    public static void Look(Dictionary<string, int> byName, Dictionary<(int, int), double> byPlace, string[] names,
        double[] results) =>
        Parallel.For(0, names.Length, i =>
            results[i] = byName.GetValueOrDefault(names[i], -1) + byPlace.GetValueOrDefault((i, 1)) +
                (int.TryParse(names[i], out int n) ? n : 0));

    public override void Check(HybRunner runner)
    {
        var byName = new Dictionary<string, int> { ["one"] = 1, ["two"] = 2 };
        var byPlace = new Dictionary<(int, int), double> { [(1, 1)] = 0.5, [(2, 2)] = 9 };
        string[] names = ["two", "one", "-300", ""];
        double[] want = new double[4], got = new double[4];
        Look(byName, byPlace, names, want);
        runner.Wrap(this).Look(byName, byPlace, names, got);
        Expect.Same(want, got);
    }
}
