// Which loops release, collect or share out the heap; conformance/libraries/Garbage.cs checks the results.
public class Heap
{
    static long[] Next(long[] old) => new long[old.Length + 1];

    // emits: hyb::release_round(thread, rounds);
    [EntryPoint]
    public static void KeepsNothing(int[] sums)
    {
        for (int i = 0; i < sums.Length; i++) sums[i] = (new int[sums[i]])[i];
    }

    // emits: hyb::collect(thread, rounds, carried
    [EntryPoint]
    public static void Carries(long[] carried, int[] sums)
    {
        for (int i = 0; i < sums.Length; i++) sums[i] = (carried = Next(carried)).Length;
    }

    // emits: hyb::share_heap(thread,
    // emits: hyb::LocalHeap local_heap(thread);
    [EntryPoint]
    public static void KnownBytes(int length, int[] sums) =>
        Parallel.For(0, sums.Length, i => sums[i] = (new int[length])[sums[i]]);

    // The empty array that a list starts with is the host's, but its elements do not go there.
    // never: hyb::Escaping
    // Since this program can tell a list's capacity:
    // never: hyb::roomy_capacity
    [EntryPoint]
    public static void ListsOfArrays(int[] sums) => Parallel.For(0, sums.Length, i =>
    {
        var rows = new List<int[]>();
        while (rows.Count < i) rows.Add(new int[i]);
        sums[i] = rows.Capacity + rows[sums[i]].Length;
    });
}
