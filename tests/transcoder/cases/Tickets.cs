// A call whose result is used needs no fence where such calls are the only races. A block then takes its tickets at
// once, or else a warp does.
// options: --report-loops
class Kernels
{
    // says: each block takes its tickets at once from 'count'
    // says: each thread moves 4 elements at once of 'values'
    // emits: hyb::counted_ticket(own_count, 1)
    [EntryPoint]
    static void Keep(int[] values, int[] kept, int[] count) => Parallel.For(0, values.Length, i =>
    {
        if (values[i] > 0) kept[Interlocked.Increment(ref count[0]) - 1] = values[i];
    });

    // says: each warp takes its tickets at once from 'found'
    // never: hyb::take_ticket<hyb::ordered>(&found
    // emits: hyb::atomic_compare_exchange<hyb::relaxed>(
    [EntryPoint]
    static void Visit(int[] starts, int[] neighbours, int[] levels, int[] next, int[] found, int level) =>
        Parallel.For(0, starts.Length - 1, i =>
        {
            for (int edge = starts[i]; edge < starts[i + 1]; edge++)
            {
                int other = neighbours[edge];
                if (levels[other] < 0 && Interlocked.CompareExchange(ref levels[other], level, -1) == -1)
                    next[Interlocked.Increment(ref found[0]) - 1] = other;
            }
        });

    // emits: hyb::atomic_add<hyb::relaxed>(&cursors[
    [EntryPoint]
    static void Scatter(int[] keys, int[] cursors, int[] order) =>
        Parallel.For(0, keys.Length, i => order[Interlocked.Increment(ref cursors[keys[i]]) - 1] = i);

    // says: each warp takes its tickets at once from 'done'
    // emits: hyb::take_ticket<hyb::ordered>(&done
    [EntryPoint]
    static void LastReads(int[] parts, int[] done, long[] first) => Parallel.For(0, parts.Length, i =>
    {
        parts[i] = i + 1;
        if (Interlocked.Increment(ref done[0]) == parts.Length) first[0] = parts[0];
    });
}
