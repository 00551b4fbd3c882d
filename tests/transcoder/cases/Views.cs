// Loops over views get the versions that those over flat arrays get.
// options: --report-loops
class Kernels
{
    // says: at large sizes, this loop runs on tiles in shared memory and registers
    // says: fields are read once for 'a', 'b', 'c'
    [EntryPoint]
    static void Product(ResidentView2D<float> a, ResidentView2D<float> b, ResidentView2D<float> c) =>
        Parallel.For(0, c.Rows, i =>
        {
            for (int j = 0; j < c.Columns; j++)
            {
                float sum = 0;
                for (int k = 0; k < a.Columns; k++) sum += a[i, k] * b[k, j];
                c[i, j] = sum;
            }
        });

    // says: the nest is collapsed, and threads share 'z', 'y', 'x'
    [EntryPoint]
    static void Blur(ResidentView3D<float> cells, ResidentView3D<float> blurred) => Parallel.For(1, cells.Planes, z =>
    {
        for (int y = 1; y < cells.Rows; y++)
            for (int x = 1; x < cells.Columns; x++) blurred[z, y, x] = cells[z - 1, y, x] + cells[z, y - 1, x - 1];
    });

    // says: threads take square patches, since it transposes
    [EntryPoint]
    static void Transpose(FloatResidentArray from, FloatResidentArray to, int n)
    {
        ResidentView2D<float> a = from.As2D(n, n), b = to.As2D(n, n);
        Parallel.For(0, n, i =>
        {
            for (int j = 0; j < n; j++) b[j, i] = a[i, j];
        });
    }

    // says: lanes share this loop, and fold their terms in order
    [EntryPoint]
    static void SumRows(ResidentView2D<float> table, ResidentView<float> sums) => Parallel.For(0, table.Rows, row =>
    {
        float sum = 0;
        foreach (float value in table.Row(row)) sum += value;
        sums[row] = sum;
    });

    // says: the nest is collapsed, and threads share 'once', 'place'
    [EntryPoint]
    static void OverSpans(FloatResidentArray x, ResidentView<float> y) => Add(x, y);

    static void Add(ReadOnlySpan<float> x, Span<float> y)
    {
        for (int place = 0; place < y.Length; place++) y[place] += x[place];
    }
}
