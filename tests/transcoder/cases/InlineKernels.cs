// A lambda's loop is planned and tuned as an entry point's is, with the variables that it only reads as parameters.
// kernel: Host_Saxpy_For Flat
// kernel: Host_Count_For Flat
// kernel: Host_Whole_Run Flat
// kernel: Host_Total_Run Staged; heap
// options: --report-loops
// says: each thread moves 4 elements at once of 'y', 'x'
// says: atomic operations are gathered in registers for 'count'
// says: atomic operations are gathered in registers for 'sum'
// says: threads take square patches, since it transposes
// emits: Host_Saxpy_For(thread, arguments.from, arguments.to, arguments.y, arguments.x, arguments.a);
// emits: Host_Count_For(thread, arguments.from, arguments.to, arguments.captured, arguments.values);
// emits: Host_Total_Run(thread, arguments.values, arguments.result);
// never: unused
class Host
{
    static void Saxpy(HybRunner runner, float[] x, float[] y, string unused)
    {
        Action log = () => Console.WriteLine(System.IO.File.ReadAllText(unused));
        for (int step = 0; step < 2; step++)
        {
            float a = step;
            runner.For(0, y.Length, i => y[i] += a * x[i]);
            log();
        }
    }

    static int Count(HybRunner runner, int[] values)
    {
        int count = 0;
        runner.For(0, values.Length, i => Interlocked.Add(ref count, values[i]));
        return count;
    }

    static void Transpose(HybRunner runner, float[] from, float[] to, int n) =>
        runner.For(0, n, 0, n, (row, column) => to[column * n + row] = from[row * n + column]);

    static void Whole(HybRunner runner, int[] a) => runner.Run(() => Parallel.For(0, a.Length, i => a[i] = i));

    static long Total(HybRunner runner, IntResidentArray values) => runner.Run(() =>
    {
        long sum = 0;
        Parallel.For(0, (int)values.Count, i => Interlocked.Add(ref sum, values[i]));
        return sum;
    });
}
