namespace Hybridizer.Runtime.CUDAImports;

public static partial class CUDAIntrinsics
{
    /// <summary>Waits for the threads of the warp whose lanes are in the mask. A direct call does nothing.</summary>
    public static void __syncwarp(uint mask = uint.MaxValue) => Warp.Sync(mask);
}
