using System;
using System.ComponentModel;
using System.Dynamic;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The base of what <see cref="HybRunner.Wrap"/> returns, which adds a method for each entry point. Use it as
/// <c>dynamic</c>. Shape and stream are the runner's.
/// </summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public abstract class KernelProxy : IDynamicMetaObjectProvider
{
    HybRunner runner = null!;
    object? target;
    MethodInfo[] methods = [];
    Kernel?[] kernels = [];

    internal KernelProxy() { }

    /// <inheritdoc cref="HybRunner.SetDistrib(int, int)"/>
    public dynamic SetDistrib(int gridX, int blockX) => After(runner.SetDistrib(gridX, blockX));

    /// <inheritdoc cref="HybRunner.SetDistrib(int, int, int)"/>
    public dynamic SetDistrib(int gridX, int blockX, int shared) => After(runner.SetDistrib(gridX, blockX, shared));

    /// <inheritdoc cref="HybRunner.SetDistrib(dim3, dim3)"/>
    public dynamic SetDistrib(dim3 grid, dim3 block) => After(runner.SetDistrib(grid, block));

    /// <inheritdoc cref="HybRunner.SetDistrib(dim3, dim3, int)"/>
    public dynamic SetDistrib(dim3 grid, dim3 block, int shared) => After(runner.SetDistrib(grid, block, shared));

    /// <inheritdoc cref="HybRunner.SetDistrib(int, int, int, int, int, int)"/>
    public dynamic SetDistrib(int gridX, int gridY, int blockX, int blockY, int blockZ, int shared) =>
        After(runner.SetDistrib(gridX, gridY, blockX, blockY, blockZ, shared));

    /// <inheritdoc cref="HybRunner.SetDistrib(int, int, int, int, int, int, int)"/>
    public dynamic SetDistrib(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int shared) =>
        After(runner.SetDistrib(gridX, gridY, gridZ, blockX, blockY, blockZ, shared));

    /// <inheritdoc cref="HybRunner.SetShared"/>
    public dynamic SetShared(int shared) => After(runner.SetShared(shared));

    /// <inheritdoc cref="HybRunner.SetStream"/>
    public dynamic SetStream(cudaStream_t stream) => After(runner.SetStream(stream));

    /// <inheritdoc cref="HybRunner.SetGridSync"/>
    public dynamic SetGridSync(bool useGridSync) => After(runner.SetGridSync(useGridSync));

    /// <inheritdoc cref="HybRunner.MaxBlocksPerSM"/>
    public int MaxBlocksPerSM(Delegate kernel, int threads, int shared) =>
        runner.MaxBlocksPerSM(kernel, threads, shared);

    internal void Attach(HybRunner runner, object? target, MethodInfo[] methods) =>
        (this.runner, this.target, this.methods, kernels) = (runner, target, methods, new Kernel?[methods.Length]);

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal Launch Begin(int slot) =>
        Launch.Begin(runner, kernels[slot] ??= runner.FindKernel(methods[slot]), runner.Settings, target);

    internal Launch BeginGeneric(int slot, Type[] arguments) =>
        Launch.Begin(runner, runner.FindKernel(methods[slot].MakeGenericMethod(arguments)), runner.Settings, target);

    DynamicMetaObject IDynamicMetaObjectProvider.GetMetaObject(Expression self) => new ProxyBinding(self, this);

    KernelProxy After(HybRunner _) => this;
}
