using System;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// What a block kernel stores depends on its shape, and the rest of an array keeps its values with any shape.
// tests/directions holds what is proved of each launch against a list.
public class ProvedThreadRanges : Case
{
    const int Length = 1200, Width = 40, Tile = 8;

    static int Rank => blockIdx.x * blockDim.x + threadIdx.x;

    [EntryPoint]
    static void GridStride(int[] a, int count)
    {
        for (int i = Rank; i < count; i += blockDim.x * gridDim.x) a[i] = -1;
    }

    [EntryPoint]
    static void WideStride(int[] a, int count)
    {
        for (int i = Rank; i < count; i += blockDim.x * gridDim.x * 2) a[i] = -1;
    }

    [EntryPoint]
    static void OneEach(int[] a, int count)
    {
        int i = Rank;
        if (i >= count) return;
        a[i] = -1;
    }

    [EntryPoint]
    static void Plane(int[] a, int height)
    {
        int x = Rank, y = blockIdx.y * blockDim.y + threadIdx.y;
        if (x < Width && y < height) a[y * Width + x] = -1;
    }

    [EntryPoint]
    static void StridedPlane(int[] a, int height)
    {
        for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += blockDim.y * gridDim.y)
            for (int x = Rank; x < Width; x += blockDim.x * gridDim.x) a[y * Width + x] = -1;
    }

    [EntryPoint]
    static void Tiles(int[] a, int height)
    {
        int[] tile = new SharedMemoryAllocator<int>().allocate(Tile * Tile);
        for (int row = threadIdx.y; row < Tile; row += blockDim.y) tile[row * Tile + threadIdx.x] = -1;
        CUDAIntrinsics.__syncthreads();
        for (int row = threadIdx.y; row < Tile; row += blockDim.y)
        {
            int x = blockIdx.x * Tile + threadIdx.x, y = blockIdx.y * Tile + row;
            if (y < height) a[y * Width + x] = tile[row * Tile + threadIdx.x];
        }
    }

    [EntryPoint]
    static void OnePerBlock(int[] a, int thread)
    {
        if (threadIdx.x == thread) a[blockIdx.x] = -1;
    }

    // Each thread reads what another may not have stored yet, or ever.
    [EntryPoint]
    static void ReadsNeighbour(int[] a, int count)
    {
        int i = Rank, next = i < count ? a[i + 1] : 0;
        CUDAIntrinsics.__syncthreads();
        if (i < count) a[i] = next == i + 1 ? -1 : -2;
    }

    static void Compare(HybRunner runner, Action<int[], int> kernel, int argument, Func<int, bool> isStored)
    {
        int[] a = [.. Enumerable.Range(0, Length)], want = [.. a.Select(i => isStored(i) ? -1 : i)];
        runner.Bind(kernel)(a, argument);
        Expect.Same(want, a, $"{kernel.Method.Name}({argument})");
    }

    public override void Check(HybRunner runner)
    {
        Compare(runner.SetDistrib(3, 32), GridStride, Length, _ => true);
        Compare(runner.SetDistrib(64, 33), GridStride, 1111, i => i < 1111);
        Compare(runner.SetDistrib(2, 3, 7, 2, 2, 0), GridStride, Length, _ => true);
        Compare(runner.SetDistrib(3, 32), WideStride, Length, i => i / 96 % 2 == 0);
        Compare(runner.SetDistrib(38, 32), OneEach, Length, _ => true);
        Compare(runner.SetDistrib(37, 32), OneEach, Length, i => i < 37 * 32);
        Compare(runner.SetDistrib(37, 32), OneEach, int.MinValue, _ => false);
        Compare(runner.SetDistrib(3, 2, 16, 16, 1, 0), Plane, 30, _ => true);
        Compare(runner.SetDistrib(2, 2, 16, 16, 1, 0), Plane, 30, i => i % Width < 32);
        Compare(runner.SetDistrib(2, 3, 7, 2, 1, 0), StridedPlane, 30, _ => true);
        Compare(runner.SetDistrib(5, 4, Tile, 2, 1, 0), Tiles, 30, _ => true);
        Compare(runner.SetDistrib(5, 4, 4, 2, 1, 0), Tiles, 30, i => i % Tile < 4);
        Compare(runner.SetDistrib(1100, 4), OnePerBlock, 3, i => i < 1100);
        Compare(runner.SetDistrib(1100, 4), OnePerBlock, 4, _ => false);
        Compare(runner.SetDistrib(1, 256), ReadsNeighbour, 200, i => i < 200);
    }
}
