// options: --report-loops
// Where the master of a staged kernel waits for its loops; conformance/tuning/TimeLoops.cs checks the results.
// Lines are named, so add at the end.
public class Steps
{
    float[] field = [];
    int rounds;

    // says: (13,25): note HYB0401: CUDA: the parallel loops in this loop are queued ahead
    [EntryPoint]
    public void ReadsWhatNoLoopWrites(int[] starts)
    {
        for (int i = 0; i < rounds; i++) Parallel.For(starts[i], field.Length, j => field[j] *= 2);
    }

    // says: (21,9): note HYB0402: CUDA: parallel loops are not queued past this code
    [EntryPoint]
    public static void ReadsResult(float[] values)
    {
        do Parallel.For(0, values.Length, i => values[i] /= 2);
        while (values[0] > 1);
    }

    // says: (31,13): note HYB0402: CUDA: parallel loops are not queued past this code
    [EntryPoint]
    public static void Stores(int[] scale, float[] values)
    {
        for (int step = 0; step < 9; step++)
        {
            Parallel.For(0, values.Length, i => values[i] *= scale[0]);
            scale[0] = step;
        }
    }

    // emits: hyb::stack_bytes(*hyb::in_frame<uint8_t[16]>(thread, 0))
    [EntryPoint]
    public static void HasLocalArray(int steps, float[] values)
    {
        Span<int> counts = stackalloc int[4];
        for (int step = 0; step < steps; step++)
        {
            int count = ++counts[step % 4];
            Parallel.For(0, values.Length, i => values[i] += count);
        }
    }

    [System.Runtime.CompilerServices.InlineArray(20_000)]
    struct Table
    {
        int first;
    }

    // says: note HYB0402: CUDA: this kernel cannot give way to a display's watchdog
    [EntryPoint]
    public static void HasHugeLocal(int steps, float[] values)
    {
        Table table = default;
        for (int step = 0; step < steps; step++)
        {
            int count = ++table[step];
            Parallel.For(0, values.Length, i => values[i] += count);
        }
    }
}
