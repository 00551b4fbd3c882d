using Hybridizer.Runtime.CUDAImports;

/// <summary>Finds the compiled kernels, which the build puts beside the program.</summary>
static class SatelliteLoader
{
    /// <summary>A runner for the GPU if the build had nvcc and this machine has a card; otherwise for the CPU.</summary>
    public static HybRunner Load() =>
        File.Exists(PathOf("CUDA")) ? HybRunner.Cuda(PathOf("CUDA")) : HybRunner.OMP(PathOf("OMP"));

    static string PathOf(string flavor) =>
        Path.Combine(AppContext.BaseDirectory, $"{typeof(SatelliteLoader).Assembly.GetName().Name}_{flavor}.dll");
}
