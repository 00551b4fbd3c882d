class Kernels
{
    [EntryPoint]
    static void Smooth(int steps, float[] values, float[] scratch)
    {
        for (int step = 0; step < steps; step++)
        {
            Parallel.For(1, values.Length, i => scratch[i] = (values[i - 1] + values[i]) / 2);
            (values, scratch) = (scratch, values);
        }
    }
}
