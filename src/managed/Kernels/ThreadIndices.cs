// These are CUDA's names. The transcoder replaces the getters of x, y and z; a direct call is a grid of one thread.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The thread's index in its block.</summary>
public static class threadIdx
{
    /// <summary>Along x; 0 in a direct call.</summary>
    public static int x => 0;

    /// <summary>Along y; 0 in a direct call.</summary>
    public static int y => 0;

    /// <summary>Along z; 0 in a direct call.</summary>
    public static int z => 0;

    /// <summary><see cref="x"/> in 64 bits.</summary>
    public static long xX64 => x;

    /// <summary><see cref="y"/> in 64 bits.</summary>
    public static long yX64 => y;

    /// <summary><see cref="z"/> in 64 bits.</summary>
    public static long zX64 => z;
}

/// <summary>The block's index in the grid.</summary>
public static class blockIdx
{
    /// <summary>Along x; 0 in a direct call.</summary>
    public static int x => 0;

    /// <summary>Along y; 0 in a direct call.</summary>
    public static int y => 0;

    /// <summary>Along z; 0 in a direct call.</summary>
    public static int z => 0;

    /// <summary><see cref="x"/> in 64 bits.</summary>
    public static long xX64 => x;

    /// <summary><see cref="y"/> in 64 bits.</summary>
    public static long yX64 => y;

    /// <summary><see cref="z"/> in 64 bits.</summary>
    public static long zX64 => z;
}

/// <summary>The number of threads in a block.</summary>
public static class blockDim
{
    /// <summary>Along x; 1 in a direct call.</summary>
    public static int x => 1;

    /// <summary>Along y; 1 in a direct call.</summary>
    public static int y => 1;

    /// <summary>Along z; 1 in a direct call.</summary>
    public static int z => 1;

    /// <summary><see cref="x"/> in 64 bits.</summary>
    public static long xX64 => x;

    /// <summary><see cref="y"/> in 64 bits.</summary>
    public static long yX64 => y;

    /// <summary><see cref="z"/> in 64 bits.</summary>
    public static long zX64 => z;
}

/// <summary>The number of blocks in the grid.</summary>
public static class gridDim
{
    /// <summary>Along x; 1 in a direct call.</summary>
    public static int x => 1;

    /// <summary>Along y; 1 in a direct call.</summary>
    public static int y => 1;

    /// <summary>Along z; 1 in a direct call.</summary>
    public static int z => 1;

    /// <summary><see cref="x"/> in 64 bits.</summary>
    public static long xX64 => x;

    /// <summary><see cref="y"/> in 64 bits.</summary>
    public static long yX64 => y;

    /// <summary><see cref="z"/> in 64 bits.</summary>
    public static long zX64 => z;
}
