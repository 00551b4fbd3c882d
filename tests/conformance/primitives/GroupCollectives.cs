using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// Reductions and scans of tiles and blocks keep the order of ranks, also where the last warp is cut short.
public class GroupCollectives : Case
{
    /// <summary>x => Scale * x + Offset. Composition is associative but not commutative.</summary>
    public record struct Affine(int Scale, long Offset);

    const int Results = 9;

    static readonly Affine Initial = new(3, 5);

    static Affine Then(Affine a, Affine b) => new(a.Scale * b.Scale, (int)(a.Offset * b.Scale + b.Offset));

    static int Own => (int)cooperative_groups.this_grid().thread_rank();

    [EntryPoint]
    public static void Run([In] Affine[] values, [Out] Affine[,] results)
    {
        thread_block block = cooperative_groups.this_thread_block();
        thread_block_tile_32 warp = cooperative_groups.tile_partition_32(block);
        thread_block_tile_4 quad = cooperative_groups.tile_partition_4(block);
        Affine value = values[Own];
        results[0, Own] = block.reduce(value, Then);
        results[1, Own] = block.inclusive_scan(value, Then);
        results[2, Own] = block.exclusive_scan(value, Initial, Then);
        results[3, Own] = warp.reduce(value, Then);
        results[4, Own] = warp.inclusive_scan(value, Then);
        results[5, Own] = warp.exclusive_scan(value, Initial, Then);
        results[6, Own] = quad.reduce(value, Then);
        results[7, Own] = quad.inclusive_scan(value, Then);
        results[8, Own] = quad.exclusive_scan(value, Initial, Then);
    }

    // The collectives' own shared memory is used again in each round, and is not part of the launch's shared bytes.
    [EntryPoint]
    public static void Repeat([In] float[] values, [Out] float[] sums)
    {
        float[] kept = new SharedMemoryAllocator<float>().allocate(blockDim.x);
        kept[threadIdx.x] = values[threadIdx.x];
        for (int round = 0; round < sums.Length; round++)
        {
            float sum = cooperative_groups.this_thread_block().reduce(kept[threadIdx.x] + round, (a, b) => a + b);
            if (threadIdx.x == blockDim.x - 1) sums[round] = sum;
        }
    }

    public override void Check(HybRunner runner)
    {
        foreach (dim3 block in new dim3[] { new(1, 1, 1), new(45, 1, 1), new(7, 5, 2), new(256, 1, 1) })
            CheckOrder(runner.Bind(Run, new dim3(2, 1, 1), block), 2, block.x * block.y * block.z);
        CheckOrder(Run, 1, 1);

        float[] values = [.. Enumerable.Range(1, 100).Select(i => 1000f / i)], sums = new float[5];
        runner.Bind(Repeat, 1, values.Length, values.Length * sizeof(float))(values, sums);
        for (int round = 0; round < sums.Length; round++)
        {
            float want = values.Select(value => value + round).Chunk(32).Select(Pairwise).Aggregate((a, b) => a + b);
            Expect.Same(want, sums[round], $"the documented bracketing, round {round}");
        }
    }

    static float Pairwise(float[] values) =>
        values.Length == 1 ? values[0] : Pairwise([.. values.Chunk(2).Select(pair => pair.Aggregate((a, b) => a + b))]);

    static void CheckOrder(Action<Affine[], Affine[,]> run, int blocks, int threads)
    {
        Affine[] values = [.. Enumerable.Range(0, blocks * threads).Select(i => new Affine(2 * i + 3, i * i - 7))];
        Affine[,] results = new Affine[Results, values.Length];
        run(values, results);
        int row = 0;
        foreach (int width in new[] { threads, 32, 4 })
        {
            Affine[][] groups = [.. values.Chunk(threads).SelectMany(block => block.Chunk(width))];
            Compare("reduce", (group, _) => group.Aggregate(Then));
            Compare("inclusive_scan", (group, rank) => group.Take(rank + 1).Aggregate(Then));
            Compare("exclusive_scan", (group, rank) => group.Take(rank).Aggregate(Initial, Then));

            void Compare(string name, Func<Affine[], int, Affine> want)
            {
                Affine[] got = [.. values.Select((_, i) => results[row, i])];
                Expect.Same([.. groups.SelectMany(group => group.Select((_, rank) => want(group, rank)))], got,
                    $"{name} over {width} of {threads} threads");
                row++;
            }
        }
    }
}
