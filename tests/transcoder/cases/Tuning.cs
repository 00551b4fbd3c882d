// options: --report-loops
// What is done to each loop and why not; conformance/tuning checks the results. Lines are named, so add at the end.
public static class Loops
{
    // says: (9,52): note HYB0401: CUDA: 2 checks of 2 made once, ahead of the loop
    // says: (9,52): note HYB0401: CUDA: each thread moves 16 elements at once of 'a', 'b'
    // emits: hyb::updates(&a[
    [EntryPoint]
    public static void Wide(byte[] a, byte[] b) => Parallel.For(0, a.Length, i => a[i] += b[i]);

    // says: accesses are not widened, since not every iteration gets to its element of 'some'
    [EntryPoint]
    public static void Skips(int[] a, int[] some) => Parallel.For(0, a.Length, i => { if (a[i] > 0) some[i] = 1; });

    // emits: hyb::are_apart(&first[
    [EntryPoint]
    public static void Overlaps(int[] first, int[] second) => Parallel.For(0, first.Length, i => { first[i] = 1; second[i]++; });

    // says: atomic operations are gathered in registers for 'total'
    // says: atomic operations are gathered in shared memory for 'bins'
    [EntryPoint]
    public static void Gathers(int[] total, int[] bins, byte[] values) => Parallel.For(0, values.Length, i =>
    {
        byte value = values[i];
        Interlocked.Add(ref total[0], value);
        Interlocked.Increment(ref bins[value]);
    });

    // says: an atomic operation is not gathered, since another iteration may read what it changes
    [EntryPoint]
    public static void LooksBack(int[] count, int[] seen) => Parallel.For(0, seen.Length, i =>
    {
        Interlocked.Increment(ref count[0]);
        seen[i] = count[0];
    });

    // says: accesses are not widened, since it synchronises with other threads
    [EntryPoint]
    public static void Tickets(int[] next, int[] taken) => Parallel.For(0, taken.Length, i => taken[i] = Interlocked.Increment(ref next[0]) + next[0]);

    // says: 1 check put off until this loop ends
    // says: a check stays in the loop, since it depends on data or on a condition
    [EntryPoint]
    public static void Sparse(int[] sums, int[] places, int[] starts, int[] columns, int[] values) => Parallel.For(0, sums.Length, row =>
    {
        int sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[columns[k]];
        sums[places[row]] = sum;
    });

    // says: this loop runs as written, since what it allocates escapes
    [EntryPoint]
    public static void Allocates(int[][] a) => Parallel.For(0, a.Length, i => a[i] = new int[i]);

    public sealed class Image
    {
        public float[] Pixels = [];
        public float4[] Colours = [];
        public float Gain;
    }

    // says: fields are read once for 'Pixels', 'Gain', 'Colours'
    // says: structs are moved in wide accesses for 'Colours'
    [EntryPoint]
    public static void Fields(Image image, int count) => Parallel.For(0, count, i => image.Pixels[i] = image.Gain * image.Colours[i / 4].x);

    // says: the loads of 8 rounds of this loop are under way together
    // emits: __syncthreads();
    [EntryPoint]
    public static void Strides(int[] sums, int[] values)
    {
        int sum = 0;
        for (int i = threadIdx.x; i < values.Length; i += blockDim.x) sum += values[i];
        CUDAIntrinsics.__syncthreads();
        sums[threadIdx.x] = sum;
    }

    // No test holds `place` back, so only a step of 0 would be sure not to overflow, and the guard must not ask for that.
    // never: stride <= 0
    [EntryPoint]
    public static void Column(int[] sums, int[] table, int rows, int stride) => Parallel.For(0, sums.Length, i =>
    {
        for (int row = 0, place = i; row < rows; row++, place += stride) sums[i] += table[place];
    });

    public struct Band { public int Low, High, Scale, Count; }

    // The guard computes a total's address, and must not assume the alignment that it would test.
    // never: aligned<16>(&bands
    [EntryPoint]
    public static void Counts(int[] values, Band[] bands) => Parallel.For(0, values.Length, i =>
    {
        if (values[i] >= bands[0].Low) Interlocked.Increment(ref bands[0].Count);
    });

    // A counter that can jump the limit and wrap is hidden from ptxas; an ordinary one is not.
    // emits: hyb::less(hyb::uncounted(k), 0xFFFFFFFAu)
    // emits: k_2 < 1000u
    [EntryPoint]
    public static void Wraps(uint[] sums) => Parallel.For(0, sums.Length, i =>
    {
        for (uint k = 0; k < 0xFFFFFFFA && sums[i] < 99; k += 0x55555556) sums[i] += k & 15;
        for (uint k = 0; k < 1000; k += 3) sums[i] ^= k;
    });
}
