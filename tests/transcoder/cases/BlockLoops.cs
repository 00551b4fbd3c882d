// What a parallel loop cannot mean where every thread runs the method is an error.
// says: only some threads may come to this loop
// says: the bounds of this loop depend on the thread
// says: of which each thread has its own
// says: every thread would make this update
// says: only the thread that threw would come to the handler
class Kernels
{
    int steps;

    [EntryPoint]
    static void ForOneThread(int[] a)
    {
        if (threadIdx.x == 0)
            Parallel.For(0, a.Length, i => a[i] = i); // error HYB0209
    }

    [EntryPoint]
    static void OwnBounds(int[] a) => Parallel.For(blockIdx.x, a.Length, i => a[i] = i); // error HYB0209

    [EntryPoint]
    static void CapturedSum(int[] a, int[] total)
    {
        int sum = 0;
        Parallel.For(0, a.Length, i => Interlocked.Add(ref sum, a[i] + threadIdx.x)); // error HYB0209
        total[0] = sum;
    }

    [EntryPoint]
    void Counted(int[] a)
    {
        steps++; // error HYB0209
        Parallel.For(0, a.Length, i => a[i] = threadIdx.x);
    }

    [EntryPoint]
    static void UnderHandler(int[] a, int[] done)
    {
        try { Parallel.For(0, 100, i => a[i] = i); } // error HYB0209
        finally { done[threadIdx.x] = 1; }
    }

    [EntryPoint]
    static void OwnTotal(int[] a, long[] total)
    {
        int sum = threadIdx.x * 0;
        Parallel.For(0, a.Length, i => sum += a[i]);
        Interlocked.Add(ref total[0], sum);
        if (threadIdx.x + blockIdx.x == 0) total[1]++;
    }
}
