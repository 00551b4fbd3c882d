using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A fault names the line and the values of the one iteration or thread that has it. Lanes that skip it have none.
public class FaultsInSomeLanes : Case
{
    static int Here([CallerLineNumber] int line = 0) => line;

    static readonly int FirstCaseLine = Here() + 8;

    [EntryPoint]
    public static void Run(int which, int culprit, int[] values, int[][] rows) => Parallel.For(0, values.Length, i =>
    {
        if (i != culprit) return;
        switch (which)
        {
            case 0: values[i] = values[i + 1000]; break;
            case 1: values[i] = values[i * i + 1000]; break;
            case 2: values[i] = rows[i][i + 1000]; break;
            case 3: values[i] = rows[i + values.Length].Length; break;
            case 4: values[i] = 1000 / values[i]; break;
            case 5: values[i] = (int)(1000L % values[i]); break;
            case 6: values[i] = checked(int.MaxValue + (i + 1)); break;
            case 7: values[i] = values.AsSpan(i + 1000)[0]; break;
            default: throw new ArgumentException($"iteration {i} of {values.Length}");
        }
    });

    [EntryPoint]
    public static void Threads(int which, int[] values)
    {
        int[] shared = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        shared[threadIdx.x] = 1;
        CUDAIntrinsics.__syncthreads();
        if (blockIdx.x != 1 || threadIdx.y != 2 || threadIdx.x != 21) return;
        if (which == 0) values[0] = values[shared[0]];
        if (which == 1) values[threadIdx.x] = 0;
        if (which == 2) values[0] = checked((byte)(threadIdx.x * 100));
        throw new InvalidOperationException();
    }

    // Tuning reads the index once, ahead of the branch.
    [EntryPoint]
    public static void KeepsIndex(int[] values)
    {
        for (int k = 0; k < values.Length; k++)
        {
            if (values[k] != threadIdx.x) continue;
            values[0] = 1 / (threadIdx.x - 5);
            throw new ArgumentException();
        }
    }

    [EntryPoint]
    public static void ThrowsAfterBarrier()
    {
        int[] shared = new SharedMemoryAllocator<int>().allocate(32);
        shared[threadIdx.x] = 100 + threadIdx.x;
        CUDAIntrinsics.__syncthreads();
        throw new ArgumentException($"found {shared[21]}");
    }

    [EntryPoint]
    public static void ThrowsAfterWarpBarrier(int limit)
    {
        if (blockIdx.x < limit) return;
        CUDAIntrinsics.__syncwarp();
        throw new ArgumentException("too many blocks");
    }

    static void Fails(Action launch, Type type, params string[] texts)
    {
        try
        {
            launch();
        }
        catch (Exception error)
        {
            Expect.True(error.GetType() == type && texts.All(error.Message.Contains),
                $"want {type.Name} with {string.Join(" and ", texts)}, got {error}");
            return;
        }
        throw new Mismatch($"no {type.Name}");
    }

    public override void Check(HybRunner runner)
    {
        const int n = 300;
        int[][] rows = [.. Enumerable.Range(0, 2 * n).Select(k => k < n ? new int[3] : null)];
        var run = runner.Bind(Run);
        foreach (int culprit in new[] { 0, 21, n - 1 })
        {
            (Type Type, string Text)[] faults =
            [
                (typeof(IndexOutOfRangeException), $"{culprit + 1000}"),
                (typeof(IndexOutOfRangeException), $"{culprit * culprit + 1000}"),
                (typeof(IndexOutOfRangeException), $"{culprit + 1000}"),
                (typeof(NullReferenceException), ""), (typeof(DivideByZeroException), ""),
                (typeof(DivideByZeroException), ""), (typeof(OverflowException), ""),
                (typeof(ArgumentOutOfRangeException), ""), (typeof(ArgumentException), $"iteration {culprit} of {n}"),
            ];
            for (int which = 0; which < faults.Length; which++)
            {
                Fails(() => run(which, culprit, new int[n], rows), faults[which].Type, faults[which].Text,
                    $"{nameof(FaultsInSomeLanes)}.cs({FirstCaseLine + which},");
                // The last gang has a lane with this index, but no iteration.
                int[] values = new int[n];
                run(which, n, values, rows);
                Expect.Same(new int[n], values);
            }
        }
        Type[] types =
        [
            typeof(IndexOutOfRangeException), typeof(IndexOutOfRangeException), typeof(OverflowException),
            typeof(InvalidOperationException),
        ];
        dynamic kernels = runner.SetDistrib(2, 1, 24, 3, 1, 0).Wrap(this);
        for (int which = 0; which < types.Length; which++)
            Fails(() => kernels.Threads(which, new int[1]), types[which], "block (1, 0, 0), thread (21, 2, 0)");
        runner.SetDistrib(1, 1, 32, 1, 1, 0);
        Fails(() => runner.Bind(KeepsIndex)([40, 5]), typeof(DivideByZeroException), "thread (5, 0, 0)");
        Fails(runner.Bind(ThrowsAfterBarrier), typeof(ArgumentException), "found 121");
        Fails(() => runner.Bind(ThrowsAfterWarpBarrier)(0), typeof(ArgumentException), "too many blocks");
    }
}
