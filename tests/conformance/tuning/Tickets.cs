#nullable enable
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Results of atomic additions that are taken for many iterations at once, and neighbours for which that would be wrong.
public class Tickets : Twin
{
    long next;

    [EntryPoint]
    public void Keep(int[] kept, int[] count, int[] values, int from) => Parallel.For(from, values.Length, i =>
    {
        if (values[i] > 0) kept[Interlocked.Increment(ref count[0]) - 1] = values[i];
    });

    [EntryPoint]
    public void Part(int[] parts, int[] ends, long[] sum, int[] doubled, int[] values) => Parallel.For(0, values.Length, i =>
    {
        int value = values[i];
        doubled[i] = 2 * value;
        Interlocked.Add(ref sum[0], value);
        if (value < 0) parts[Interlocked.Increment(ref ends[0]) - 1] = value;
        else parts[Interlocked.Decrement(ref ends[1])] = value;
    });

    [EntryPoint]
    public void Repeat(int[] copies, int[] values) => Parallel.For(0, values.Length, i =>
    {
        int count = values[i] & 3;
        long end = Interlocked.Add(ref next, count);
        for (int j = 1; j <= count; j++) copies[(int)end - j] = values[i];
    });

    [EntryPoint]
    public void Nothing(int[] seen, int[] count, int amount) =>
        Parallel.For(0, seen.Length, i => seen[i] = Interlocked.Add(ref count[0], amount));

    [EntryPoint]
    public void Bits(int[] found, int[] count, int[] values) => Parallel.For(0, values.Length, i =>
    {
        for (int bit = 0; bit < 6; bit++)
        {
            int size = 1 + (i + bit) % 2;
            if ((values[i] >> bit & 1) != 0) found[Interlocked.Add(ref count[0], size) - size] = 8 * i + bit;
        }
    });

    [EntryPoint]
    public void Distinct(int[] firsts, int[] count, int[] seen, int[] values) => Parallel.For(0, values.Length, i =>
    {
        int key = values[i] & 1023;
        if (seen[key] == 0 && Interlocked.CompareExchange(ref seen[key], 1, 0) == 0)
            firsts[Interlocked.Increment(ref count[0]) - 1] = key;
    });

    // The second loop must not start after a fault in the first.
    [EntryPoint]
    public void Staged(int[] kept, int[] count, bool[] started, int[] places, int[] table)
    {
        Parallel.For(0, places.Length, i =>
        {
            started[i] = true;
            if (i % 3 != 0) kept[Interlocked.Increment(ref count[0]) - 1] = table[places[i]] + i;
        });
        Parallel.For(0, count[0], i => kept[i] = -kept[i]);
    }

    // What decides on a ticket has just been stored, here through another name.
    [EntryPoint]
    public void Changed(int[] kept, int[] count, int[] values, int[] other) => Parallel.For(0, values.Length, i =>
    {
        values[i] = -values[i];
        if (other[i] > 0) kept[Interlocked.Increment(ref count[0]) - 1] = i;
    });

    [EntryPoint]
    public void LastSums(int[] parts, int[] done, long[] sum) => Parallel.For(0, parts.Length, i =>
    {
        parts[i] = i;
        if (Interlocked.Increment(ref done[0]) < parts.Length) return;
        for (int j = 0; j < parts.Length; j++) sum[0] += parts[j];
    });

    static int[] Sorted(int[] values) => [.. values.Order()];

    protected override void Compare()
    {
        foreach (int length in Lengths)
        {
            int[] values = Numbers(length);
            Same($"in batches {length}", kernels =>
            {
                int[] kept = new int[length + 2], count = [2], parts = new int[length], ends = [0, length];
                int[] doubled = new int[length], copies = new int[3 * length], seen = new int[length];
                long[] sum = [0];
                next = 0;
                kernels.Keep(kept, count, values, length % 4);
                kernels.Keep(Array.Empty<int>(), Array.Empty<int>(), new int[length], 0);
                kernels.Part(parts, ends, sum, doubled, values);
                kernels.Repeat(copies, values);
                kernels.Nothing(seen, count, 0);
                return [Sorted(kept[..count[0]]), Sorted(parts[..ends[0]]), Sorted(parts), ends, sum, doubled, Sorted(copies), new[] { next }, seen];
            });
            Same($"one by one {length}", kernels =>
            {
                int[] found = new int[12 * length], firsts = new int[1024], kept = new int[length], own = [.. values];
                (int[] bits, int[] keys, int[] count, long[] sum) = ([0], [0], [0], [0]);
                kernels.Bits(found, bits, values);
                kernels.Distinct(firsts, keys, new int[1024], values);
                kernels.Changed(kept, count, own, own);
                kernels.LastSums(new int[length], new int[1], sum);
                return [Sorted(found), bits, Sorted(firsts), keys, Sorted(kept), count, sum];
            });
        }
        CompareFaults(room: 1000, first: 0, i => 0);
        CompareFaults(room: 70_000, first: -5, i => 0);
        CompareFaults(room: 70_000, first: 0, i => i % 1000 == 500 ? 1 : 0);
    }

    // Each iteration that has started has a ticket, and has used it unless it has faulted itself.
    void CompareFaults(int room, int first, Func<int, int> place)
    {
        int[] places = Filled(70_001, place);
        Throws<IndexOutOfRangeException>($"room for {room} from {first}", kernels =>
        {
            (int[] kept, int[] count, bool[] started) = (new int[room], [first], new bool[places.Length]);
            try
            {
                kernels.Staged(kept, count, started, places, new int[1]);
            }
            finally
            {
                int[] takers = [.. Enumerable.Range(0, places.Length).Where(i => started[i] && i % 3 != 0)];
                int[] stored = [.. kept.Where(value => value != 0)];
                Expect.Same(first + takers.Length, count[0], "count");
                Expect.Same(Math.Clamp(count[0], 0, room) - takers.Count(i => places[i] != 0), stored.Length, "stores");
                Expect.Same(stored.Length, stored.Intersect(takers).Count(), "stores of iterations that have started");
            }
        });
    }
}
