// These are CUDA's names. The transcoder replaces the getters of x, y and z; a direct call is a grid of one thread.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The thread's index in its block.</summary>
public static class threadIdx
{
    /// <summary>Along x; 0 in a direct call.</summary>
    public static int x => DirectThread.Current?.Index.x ?? 0;

    /// <summary>Along y; 0 in a direct call.</summary>
    public static int y => DirectThread.Current?.Index.y ?? 0;

    /// <summary>Along z; 0 in a direct call.</summary>
    public static int z => DirectThread.Current?.Index.z ?? 0;
}

/// <summary>The block's index in the grid.</summary>
public static class blockIdx
{
    /// <summary>Along x; 0 in a direct call.</summary>
    public static int x => DirectThread.Current?.BlockIndex.x ?? 0;

    /// <summary>Along y; 0 in a direct call.</summary>
    public static int y => DirectThread.Current?.BlockIndex.y ?? 0;

    /// <summary>Along z; 0 in a direct call.</summary>
    public static int z => DirectThread.Current?.BlockIndex.z ?? 0;
}

/// <summary>The number of threads in a block.</summary>
public static class blockDim
{
    /// <summary>Along x; 1 in a direct call.</summary>
    public static int x => DirectThread.Current?.Block.x ?? 1;

    /// <summary>Along y; 1 in a direct call.</summary>
    public static int y => DirectThread.Current?.Block.y ?? 1;

    /// <summary>Along z; 1 in a direct call.</summary>
    public static int z => DirectThread.Current?.Block.z ?? 1;
}

/// <summary>The number of blocks in the grid.</summary>
public static class gridDim
{
    /// <summary>Along x; 1 in a direct call.</summary>
    public static int x => DirectThread.Current?.Grid.x ?? 1;

    /// <summary>Along y; 1 in a direct call.</summary>
    public static int y => DirectThread.Current?.Grid.y ?? 1;

    /// <summary>Along z; 1 in a direct call.</summary>
    public static int z => DirectThread.Current?.Grid.z ?? 1;
}
