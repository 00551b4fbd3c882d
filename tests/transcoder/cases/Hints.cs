// options: --hints --warn-as-error HYB0304,HYB0305
// says: neighbouring threads read 'matrix' a whole row apart
// says: neighbouring threads write 'bodies' 32 bytes apart
// says: neighbouring threads read 'cells' 256 bytes apart
class Kernels
{
    struct Body
    {
        public double X, Y, Z, Mass;
    }

    readonly float[] cells = new float[4096];

    [EntryPoint]
    static void Rows(float[] matrix, float[] sums, int width) => Parallel.For(0, sums.Length, row =>
    {
        for (int column = 0; column < width; column++)
            sums[row] += matrix[row * width + column]; // error HYB0304
    });

    [EntryPoint]
    static void Columns(float[] matrix, float[] sums, int width) => Parallel.For(0, width, column =>
    {
        for (int row = 0; row < sums.Length; row++) sums[column] += matrix[row * width + column];
    });

    [EntryPoint]
    static void Transpose(float[,] from, float[,] to) => Parallel2D.For(0, 64, 0, 64, (x, y) =>
    {
        float value = from[y, x];
        to[x, y] = value; // error HYB0304
    });

    [EntryPoint]
    static void Fields(Body[] bodies, float[] pairs) => Parallel.For(0, bodies.Length, i =>
    {
        bodies[i] = default;
        bodies[i].Mass = pairs[2 * i] + pairs[2 * i + 1]; // error HYB0304
    });

    [EntryPoint]
    void Tile(int[] order)
    {
        float[] tile = new SharedMemoryAllocator<float>().allocate(4096);
        tile[threadIdx.x * 64] = cells[threadIdx.y * 64 + threadIdx.x] + cells[order[threadIdx.x]];
        tile[threadIdx.x] = cells[threadIdx.x * 64 + threadIdx.y]; // error HYB0304
    }

    [EntryPoint]
    static void Precision(float[] a, double scale)
    {
        a[0] = (float)(a[0] * 0.1); // error HYB0305
        a[1] = (float)Math.Sqrt(a[1] + a[2]); // error HYB0305
        a[2] = MathF.Sqrt(a[2]) * 0.1f;
        a[3] = (float)(a[3] * scale);
        double sum = 0;
        foreach (float item in a) sum += item;
        a[4] = (float)(sum / a.Length);
    }
}
