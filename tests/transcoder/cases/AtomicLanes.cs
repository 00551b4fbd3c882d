// What changes from one round of a loop to the next is hidden from ptxas; the rest is left for it to merge.
// emits: (hyb::per_lane(&moving[k]), 1)
// emits: (&fixedPlace[0], hyb::per_lane(k))
// emits: (hyb::per_lane(&called[index]), 1)
// emits: (&once[m], 1)
// emits: (hyb::per_lane(&Moved[0]), 1)
// emits: (&Kept[0], 1)
class Kernels
{
    class Counts
    {
        public int[] Moved, Spare, Kept;

        public void Swap() => (Moved, Spare) = (Spare, Moved);
    }

    [EntryPoint]
    static void InFields(Counts counts, int m)
    {
        for (int k = 0; k < m; k++)
        {
            Interlocked.Increment(ref counts.Moved[0]);
            Interlocked.Increment(ref counts.Kept[0]);
            counts.Swap();
        }
    }

    static void Bump(int[] called, int index)
    {
        if (index % 3 == 0 || index % 5 == 0) return;
        for (int round = 0; round < index; round++) Interlocked.Increment(ref called[index]);
    }

    [EntryPoint]
    static void Run(int[] moving, int[] fixedPlace, int[] called, int[] once, int m)
    {
        for (int k = threadIdx.x; k < m; k++)
        {
            Interlocked.Increment(ref moving[k]);
            Interlocked.Add(ref fixedPlace[0], k);
            Bump(called, k);
        }
        Interlocked.Increment(ref once[m]);
    }
}
