using System;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Loops whose counters wrap around their type.
public class WrappingSteps : Twin
{
    // It wraps to 2, which is no multiple of its step.
    [EntryPoint]
    public void Run(int[] result, int[] values) => Parallel.For(0, result.Length, i =>
    {
        int sum = 0, rounds = 0;
        for (uint k = 0; k < 4294967290u; k += 1431655766u)
        {
            if (k < 64) sum += values[k];
            if (++rounds > 9 + i) break;
        }
        result[i] = sum;
    });

    // Each counter moves away from its limit, and leaves its loop by wrapping.
    static void Away<T>(int[] seen, int room, T step) where T : IBinaryInteger<T>, IMinMaxValue<T>
    {
        T low = T.MinValue + T.CreateTruncating(room), high = T.MaxValue - T.CreateTruncating(room);
        for (T k = low; k <= low; k -= step) seen[int.CreateTruncating(k) & 15] += 1;
        for (T k = low - T.One; k < low; k -= step) seen[int.CreateTruncating(k) & 15] += 10;
        for (T k = high; k >= high; k += step) seen[int.CreateTruncating(k) & 15] += 100;
        for (T k = high + T.One; k > high; k += step) seen[int.CreateTruncating(k) & 15] += 1000;
    }

    // This one steps over its limit and around.
    static void Over(int[] seen, int limit)
    {
        int rounds = 0;
        for (int k = limit - 6; k <= limit && ++rounds < 9; k += 4) seen[k & 15] += 10_000;
    }

    [EntryPoint]
    public void Count(int[] seen, int room)
    {
        Away(seen, room, 1u);
        Away(seen, room, 2);
        Away(seen, room, 3UL);
        Away(seen, room, 1L);
        Away(seen, room, (byte)2);
        Away(seen, room, (short)1);
        Over(seen, int.MaxValue - room);
    }

    [EntryPoint]
    public void CountDown(int[] seen, uint last) => Parallel.For(0, seen.Length, i =>
    {
        for (uint k = last; k <= last; k -= 2) seen[i] += (int)k + i;
    });

    protected override void Compare()
    {
        Throws<IndexOutOfRangeException>("values[2]", kernels => kernels.Run(new int[2], new int[1]));
        foreach (int room in new[] { 0, 1, 2, 9 })
        {
            Same($"room {room}", kernels =>
            {
                int[] serial = new int[16], parallel = new int[16];
                kernels.Count(serial, room);
                kernels.CountDown(parallel, (uint)room);
                return [serial, parallel];
            });
        }
    }
}
