// An Interlocked call whose result is dropped stays a fence wherever another thread of the launch could tell.
// emits: <hyb::ordered>(&gate[0], 0)
// never: <hyb::relaxed>(&gate[
// never: <hyb::relaxed>(&ready[
// never: <hyb::relaxed>(&wants[
// never: <hyb::relaxed>(&between[
// never: (own_between
// emits: (own_ofFloats
// never: <hyb::ordered>(&ofFloats[
// never: <hyb::ordered>(&serial[
// never: <hyb::ordered>(&inShared[
// emits: (own_ofInts
// emits: (own_changed
// emits: (own_members
// emits: <hyb::relaxed>(&strided[
class Kernels
{
    [EntryPoint]
    static void SpinLock(int[] gate, double[] total) => Parallel.For(0, 100, i =>
    {
        while (Interlocked.Exchange(ref gate[0], 1) != 0) { }
        total[0] += i;
        Interlocked.Exchange(ref gate[0], 0);
    });

    [EntryPoint]
    static void Publishes(int[] ready, double[] data) => Parallel.For(1, 100, i =>
    {
        data[i] = Volatile.Read(ref ready[i - 1]) != 0 ? data[i - 1] : 0;
        Interlocked.Increment(ref ready[i]);
    });

    [EntryPoint]
    static void PlainRead(int[] wants, bool[] alone) => Parallel.For(0, 100, i =>
    {
        Interlocked.Or(ref wants[i], 1);
        alone[i] = wants[i ^ 1] == 0;
    });

    [EntryPoint]
    static void OnlyAFence(long[] between, int[] flags, bool[] alone) => Parallel.For(0, 100, i =>
    {
        flags[i] = 1;
        Interlocked.Increment(ref between[0]);
        alone[i] = flags[i ^ 1] == 0;
    });

    [EntryPoint]
    static void Histograms(float[] floats, int[] ofFloats, int[] ints, int[] ofInts, int[] serial)
    {
        Parallel.For(0, floats.Length, i => Interlocked.Increment(ref ofFloats[(int)floats[i]]));
        Interlocked.Add(ref serial[0], serial[1]);
        Parallel.For(0, ints.Length, i => Interlocked.Increment(ref ofInts[ints[i] & 255]));
    }

    [EntryPoint]
    static void InPlace(int[] cells, int width, int[] changed) => Parallel.For(0, cells.Length / width, row =>
    {
        for (int column = 0; column < width; column++)
            if (cells[row * width + column]++ > 0) Interlocked.Increment(ref changed[0]);
    });

    [EntryPoint]
    static void BesideFloatSums(float[] points, float[] sums, int[] members) => Parallel.For(0, points.Length, i =>
    {
        Interlocked.Increment(ref members[i & 15]);
        CUDAIntrinsics.AtomicAdd(ref sums[i & 15], points[i]);
    });

    [EntryPoint]
    static void Blocks(int[] values, int[] strided)
    {
        int[] inShared = new SharedMemoryAllocator<int>().allocate(256);
        inShared[threadIdx.x] = 0;
        CUDAIntrinsics.__syncthreads();
        for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < values.Length; i += blockDim.x * gridDim.x)
            Interlocked.Increment(ref inShared[values[i] & 255]);
        CUDAIntrinsics.__syncthreads();
        Interlocked.Add(ref strided[threadIdx.x], inShared[threadIdx.x]);
    }
}
