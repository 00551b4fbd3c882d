// A local state is merged in a finally. That costs neither the tuning of its loop nor that of the merge's lock.
// options: --report-loops
// says: the loads of 8 rounds of this loop are under way together
// says: atomic operations are gathered in registers for 'total'
// never: hyb::enter_lock
class Kernels
{
    [EntryPoint]
    static void Dot(float[] x, float[] y, float[] total) =>
        Parallel.For(0, x.Length, () => 0f, (i, _, sum) => sum + x[i] * y[i], sum => { lock (total) total[0] += sum; });
}
