using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using Hybridizer.Runtime.CUDAImports;
using static Hybridizer.Runtime.CUDAImports.CUDAIntrinsics;

// What the checking mode must find. In the wanted messages, a position is the comment on that line.
public class Hazards : Case
{
    [SharedMemory]
    static readonly int[] Table = new int[64];

    [EntryPoint]
    static void NextRound(int[] results)
    {
        int[] cell = new SharedMemoryAllocator<int>().allocate(1);
        for (int round = 0; round < 2; round++)
        {
            if (threadIdx.x == 5) cell[0] = round; // publish
            __syncthreads();
            results[threadIdx.x] += cell[0]; // consume
        }
    }

    [EntryPoint]
    static void TwoWriters(int[] results) => Table[threadIdx.x / 2] = threadIdx.x; // static

    [EntryPoint]
    static void ClearAndCount(int[] results)
    {
        int[] count = new SharedMemoryAllocator<int>().allocate(1);
        if (threadIdx.x == 0) count[0] = 0; // clear
        results[threadIdx.x] = Interlocked.Increment(ref count[0]); // count
    }

    [EntryPoint]
    static void EarlyTotal(int[] results)
    {
        float[] total = new SharedMemoryAllocator<float>().allocate(1);
        total[0] = 0;
        __syncthreads();
        AtomicExpr.apply(ref total[0], 1, (a, b) => a + b); // apply
        if (threadIdx.x == 0) results[0] = (int)total[0]; // total
    }

    [EntryPoint]
    static void AcrossWarps(int[] results)
    {
        var items = new HybridArray<int>(blockDim.x, HybridArrayFlags.Shared);
        items[threadIdx.x] = 1; // warp write
        __syncwarp();
        results[threadIdx.x] = items[threadIdx.x & 31]; // warp read
    }

    [EntryPoint]
    static void OnlyShuffled(int[] results)
    {
        Table[threadIdx.x] = 1; // shuffle write
        int lane = cooperative_groups.tile_partition_32(cooperative_groups.this_thread_block()).shfl(0, 0);
        results[threadIdx.x] = Table[lane]; // shuffle read
    }

    [EntryPoint]
    static void ThroughSpans(int[] results)
    {
        long[] wide = new SharedMemoryAllocator<long>().allocate(100);
        wide.AsSpan(threadIdx.x % wide.Length, 2).Fill(threadIdx.x); // fill
    }

    [EntryPoint]
    static void LaterBlock(int[] results)
    {
        if (blockIdx.x < 199) Table[threadIdx.x] = 1;
        __syncthreads();
        if (threadIdx.x == 9) results[0] = Table[3]; // leftover
    }

    [EntryPoint]
    static void WildIndex(int[] results)
    {
        int[] index = new SharedMemoryAllocator<int>().allocate(1);
        results[index[0] | 1000] = 1; // wild
    }

    [EntryPoint]
    static void Alternating(int[] results)
    {
        if (threadIdx.x % 2 == 0) return;
        __syncthreads(); // odd
    }

    [EntryPoint]
    static void Rows(int[] results)
    {
        if (threadIdx.y == 0)
            __syncthreads(); // first row
        else
            cooperative_groups.this_thread_block().sync(); // other rows
    }

    [EntryPoint]
    static void HalfAWarp(int[] results)
    {
        if (threadIdx.x < 16) __syncwarp(); // half
        __syncthreads(); // whole
    }

    [EntryPoint]
    static void HalfAGrid(int[] results)
    {
        if (blockIdx.x < 2) cooperative_groups.this_grid().sync(); // grid
    }

    static void Reports(Action<int[]> launch, string wanted) => Expect.Same(wanted, ReportOf(launch));

    public static string ReportOf(Action<int[]> launch, [CallerFilePath] string file = "")
    {
        string[] lines = File.ReadAllLines(file);
        try
        {
            launch(new int[64]);
        }
        catch (InvalidOperationException error)
        {
            return Regex.Replace(error.Message, Regex.Escape(file) + @"\((\d+),\d+\)",
                match => $"<{lines[int.Parse(match.Groups[1].Value) - 1].Split("// ")[^1]}>");
        }
        throw new Mismatch($"nothing was thrown by {launch.Method.Name}");
    }

    public override void Check(HybRunner runner)
    {
        void Races(Action<int[]> kernel, string wanted) => Reports(runner.Bind(kernel, 1, 64),
            $"A race on shared memory in block 0: {wanted}, with no barrier between them.");

        Races(NextRound, "thread 0 reads cell[0] at <consume> and thread 5 writes it at <publish>");
        Races(TwoWriters, "thread 0 writes Table[0] at <static> and thread 1 writes it at <static>");
        Races(ClearAndCount, "thread 0 writes count[0] at <clear> and thread 1 atomically writes it at <count>");
        Races(EarlyTotal, "thread 0 reads total[0] at <total> and thread 1 atomically writes it at <apply>");
        Races(AcrossWarps, "thread 0 writes shared[0] at <warp write> and thread 32 reads it at <warp read>");
        Races(OnlyShuffled, "thread 0 writes Table[0] at <shuffle write> and thread 1 reads it at <shuffle read>");
        Races(ThroughSpans, "thread 0 writes wide[1] at <fill> and thread 1 writes it at <fill>");

        Reports(runner.Bind(LaterBlock, 200, 64),
            "Unwritten shared memory in block 199: thread 9 reads Table[3] at <leftover>, " +
            "which no thread has written.");
        Reports(runner.Bind(WildIndex, 1, 64),
            "Unwritten shared memory in block 0: thread 0 reads index[0] at <wild>, which no thread has written.");

        Reports(runner.Bind(Alternating, 1, 12), "Only part of block 0 reaches a barrier: " +
            "threads 0, 2, 4, 6 and 2 more have returned; threads 1, 3, 5, 7 and 2 more wait at <odd>.");
        Reports(runner.Bind(Rows, new dim3(1, 1, 1), new dim3(8, 3, 1)), "Only part of block 0 reaches a barrier: " +
            "threads (0, 0, 0)-(7, 0, 0) wait at <first row>; threads (0, 1, 0)-(7, 2, 0) wait at <other rows>.");
        Reports(runner.Bind(HalfAWarp, 1, 64),
            "A warp operation in block 0 can never end: threads 0-15 wait at <half>; threads 16-63 wait at <whole>.");
        Reports(runner.SetGridSync(true).Bind(HalfAGrid, 3, 64),
            "Only part of the grid reaches a barrier: block 0 waits at <grid>; block 2 has returned.");
    }
}
