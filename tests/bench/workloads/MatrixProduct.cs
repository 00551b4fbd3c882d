using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>The product of square matrices, by tiles in shared memory. The side is a multiple of the tile's.</summary>
public sealed class MatrixProduct : Workload
{
    const int Tile = 16;

    [EntryPoint]
    public static void Run(int side, float[] product, float[] left, float[] right)
    {
        SharedMemoryAllocator<float> shared = new();
        float[] leftTile = shared.allocate(Tile * Tile), rightTile = shared.allocate(Tile * Tile);
        int x = threadIdx.x, y = threadIdx.y;
        int column = blockIdx.x * Tile + x, row = blockIdx.y * Tile + y;
        float sum = 0;
        for (int start = 0; start < side; start += Tile)
        {
            leftTile[y * Tile + x] = left[row * side + start + x];
            rightTile[y * Tile + x] = right[(start + y) * side + column];
            CUDAIntrinsics.__syncthreads();
            for (int k = 0; k < Tile; k++) sum += leftTile[y * Tile + k] * rightTile[k * Tile + x];
            CUDAIntrinsics.__syncthreads();
        }
        product[row * side + column] = sum;
    }

    public override Sizes Sizes => new(2048, 512, 3 * Tile);

    public override string Baseline => "matrix_product";

    public override bool UsesBlocks => true;

    public override Data[] Make(int side) =>
    [
        Data.Output<float>(side * side), Data.Input(side * side, i => Data.Noise(i, 1, -1, 1)),
        Data.Input(side * side, i => Data.Noise(i, 2, -1, 1)),
    ];

    // Adds in the kernel's order, so the bits are the same.
    public override void Reference(int side, Array[] arrays)
    {
        float[] product = (float[])arrays[0], left = (float[])arrays[1], right = (float[])arrays[2];
        Parallel.For(0, side, row =>
        {
            for (int k = 0; k < side; k++)
            {
                for (int column = 0; column < side; column += Vector<float>.Count)
                {
                    Vector<float> term = left[row * side + k] * new Vector<float>(right, k * side + column);
                    (new Vector<float>(product, row * side + column) + term).CopyTo(product, row * side + column);
                }
            }
        });
    }

    public override Action Launcher(HybRunner runner, int side, dynamic[] arrays) =>
        base.Launcher(runner.SetDistrib(side / Tile, side / Tile, Tile, Tile, 1, 0), side, arrays);
}
