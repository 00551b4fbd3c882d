// flavor: AVX2
// options: --report-loops
public class Vectorised
{
    // says: Case.cs(15,9): note HYB0502: this loop is vectorised
    // emits: simd::store(&target[i], simd::load(&source[
    // emits: simd::load_strided<8>(&source[
    // emits: simd::gather(source.data, index
    // A loop that all lanes run alike stays a loop on a scalar, and its loads are scalar too.
    // emits: for (int32_t k = 0; k < n;
    // emits: sum = sum + source[k];
    [EntryPoint]
    public static void Accesses(int n, float[] target, float[] source, int[] order)
    {
        Parallel.For(0, n, i =>
        {
            float sum = source[2 * i] * source[order[i]];
            for (int k = 0; k < n; k++) sum += source[k];
            target[i] = source[i + 1] * sum;
        });
    }

    // says: note HYB0502: kernel 'Vectorised.Blocks' is vectorised
    // emits: simd::run_split_gangs<Vectorised_Blocks
    [EntryPoint]
    public static void Blocks(int[] values)
    {
        int own = values[threadIdx.x];
        CUDAIntrinsics.__syncthreads();
        values[blockDim.x - 1 - threadIdx.x] = own;
    }

    // says: HYB0501: kernel 'Vectorised.Leaves' runs as on OMP, because it has a barrier that some threads may miss
    [EntryPoint]
    public static void Leaves(int[] values)
    {
        if (values[threadIdx.y] == 0) return;
        CUDAIntrinsics.__syncthreads(); // warning HYB0301
    }

    static int Steps(int x) => x < 2 ? 0 : Steps(x - 1) + Steps(x - 2);

    // says: Case.cs(51,9): note HYB0501: this loop runs as on OMP, because it makes a recursive call
    // says: Case.cs(52,9): note HYB0501: this loop runs as on OMP, because it allocates on the heap
    // says: Case.cs(53,9): note HYB0501: this loop runs as on OMP, because it calls 'Console.WriteLine', which
    // says: Case.cs(54,9): note HYB0501: this loop runs as on OMP, because it calls 'Interlocked.Exchange', which may
    // says: Case.cs(55,9): note HYB0502: this loop is vectorised
    [EntryPoint]
    public static void Obstacles(int n, int[] values)
    {
        Parallel.For(0, n, i => values[i] = Steps(i));
        Parallel.For(0, n, i => values[i] = (new int[i + 1])[values[i]]);
        Parallel.For(0, n, i => Console.WriteLine(i));
        Parallel.For(0, n, i => { while (Interlocked.Exchange(ref values[0], i) != 0) { } });
        Parallel.For(0, n, i => values[i] = values[i] < 9 ? 0 : throw new ArgumentException($"too large: {i}"));
    }

    [System.Runtime.CompilerServices.InlineArray(100_000)]
    public struct Large { int first; }

    // says: Case.cs(67,9): note HYB0501: this loop runs as on OMP, because it copies a struct of more than 512 bytes
    // says: Case.cs(68,9): note HYB0501: this loop runs as on OMP, because it calls
    // says: which reads the id of its managed thread
    [EntryPoint]
    public static void SharedByLanes(int n, Large[] items, int[] counts)
    {
        Parallel.For(0, n, i => items[i] = default);
        Parallel.For(0, n, i => counts[Environment.CurrentManagedThreadId & 63]++);
    }
}
