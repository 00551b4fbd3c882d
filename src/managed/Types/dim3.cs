namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The extent of a grid or a block.</summary>
public struct dim3(int x, int y, int z)
{
    /// <summary>Along x.</summary>
    public int x = x;

    /// <summary>Along y.</summary>
    public int y = y;

    /// <summary>Along z.</summary>
    public int z = z;
}
