using System;
#pragma warning disable CS1591
namespace Hybridizer.Runtime.CUDAImports;
public sealed class HybRunner
{
    public static HybRunner Cuda(string? dllName = null) => new();
    public static HybRunner OMP(string? dllName = null) => new();
    public static HybRunner AVX(string? dllName = null) => new();
    public static HybRunner AVX512(string? dllName = null) => new();
    public HybRunner SetDistrib(int gridX, int blockX) => this;
    public HybRunner SetDistrib(int gridX, int blockX, int shared) => this;
    public HybRunner SetDistrib(dim3 grid, dim3 block) => this;
    public HybRunner SetDistrib(int gridX, int gridY, int blockX, int blockY, int blockZ, int shared) => this;
    public HybRunner SetDistrib(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int shared) => this;
    public dynamic Wrap(object o) => throw new NotSupportedException("Launching is not written yet.");
}
