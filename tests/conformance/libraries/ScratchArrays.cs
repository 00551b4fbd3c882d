using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// On a GPU, what an iteration allocates is in local memory while it fits, and few threads take part if it is large.
public class ScratchArrays : Case
{
    static int Mix(int[] scratch, int seed)
    {
        int step = scratch.Length / 8 + 1, sum = 0;
        for (int k = seed % step; k < scratch.Length; k += step) scratch[k] += seed + k;
        for (int k = seed % step; k < scratch.Length; k += step) sum = sum * 31 + scratch[k];
        return sum;
    }

    [EntryPoint]
    public static void Arrays(int length, int[] sums) => Parallel.For(0, sums.Length, i =>
    {
        int[] first = new int[length], second = i % 3 == 0 ? new int[length / 2 + 1] : first;
        sums[i] += Mix(first, i) + Mix(second, i + 1) + Mix(first, i);
    });

    [EntryPoint]
    public static void Lists(int[] sums) => Parallel.For(0, sums.Length, i =>
    {
        List<List<int>> lists = [[], [], []];
        for (int k = 0; k < i % 700; k++) lists[k * k % 3].Insert(k % 5 == 0 ? 0 : lists[k * k % 3].Count, k);
        for (int k = 0; k < i % 50; k++) lists[2].Add(k);
        foreach (List<int> list in lists) sums[i] = sums[i] * 7 + Mix(list.ToArray(), i);
    });

    public override void Check(HybRunner runner)
    {
        bool onGpu = runner.Flavor.ToString() == "CUDA";
        // The last would take 8 GiB with a thread for each iteration.
        foreach ((int length, int count) in new[] { (0, 99), (33, 300_000), (500, 9999), (1 << 18, onGpu ? 8192 : 9) })
        {
            int[] want = new int[count], got = new int[count];
            Arrays(length, want);
            runner.Bind(Arrays)(length, got);
            Expect.Same(want, got, $"arrays of {length}");
        }
        Expect.Throws<OverflowException>(() => runner.Bind(Arrays)(-1, new int[9]));

        int[] wantSums = new int[3000], gotSums = new int[3000];
        Lists(wantSums);
        runner.Bind(Lists)(gotSums);
        Expect.Same(wantSums, gotSums, "lists");
    }
}
