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

    public override Sizes Sizes => new(2048, 512, 3 * Tile, Step: Tile);

    public override Traits Traits => Traits.Tuned | Traits.Blocks;

    public override Rival[] Rivals => [new(Role.Port, "matrix_product")];

    public override Data[] Make(int side) =>
    [
        Data.Output<float>(side * side), Data.Input(side * side, i => Data.Noise(i, 1, -1, 1)),
        Data.Input(side * side, i => Data.Noise(i, 2, -1, 1)),
    ];

    public override void Reference(int side, Data[] data) =>
        Matrices.Multiply(side, data[1].As<float>(), data[2].As<float>(), data[0].As<float>());

    public override Action Launcher(HybRunner runner, int side, Job job) =>
        base.Launcher(runner.SetDistrib(side / Tile, side / Tile, Tile, Tile, 1, 0), side, job);
}
