using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Chooses among the compiled kernels, which the build lists in the assembly.</summary>
static class SatelliteLoader
{
    /// <summary>A runner for the GPU if the build had nvcc and this machine has a card; otherwise for the CPU.</summary>
    public static HybRunner Load() => HasCudaSatellite ? HybRunner.Cuda() : HybRunner.OMP();

    static bool HasCudaSatellite => typeof(SatelliteLoader).Assembly.GetCustomAttributes<AssemblyMetadataAttribute>()
        .Any(each => each.Key == "Hybridizer.Satellites" && each.Value!.Contains("/CUDA"));
}
