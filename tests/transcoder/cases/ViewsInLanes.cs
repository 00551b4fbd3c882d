// Neighbouring columns of a view are one load or store.
// flavor: AVX2
// emits: simd::load(address
// emits: simd::store(sums_data
class Kernels
{
    [EntryPoint]
    static void AddPairs(ResidentView2D<float> cells, ResidentView2D<float> sums) => Parallel.For(1, cells.Rows, y =>
    {
        for (int x = 1; x < cells.Columns; x++) sums[y, x] = cells[y - 1, x] + cells[y, x - 1];
    });
}
