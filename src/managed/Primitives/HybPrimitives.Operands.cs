using System;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

// The checks of the primitives' arrays, and the staging of ordinary ones. A CPU works on those in place. A GPU gets a
// resident copy, so that they cross once. Kernels make that, since a launch also knows of kept arrays and takes turns.
public static partial class HybPrimitives
{
    [EntryPoint, HybridizerIgnore("OMP AVX AVX512")]
    internal static void CopyIn<T>(T[] source, int start, ResidentArrayGeneric<T> target, int count)
        where T : unmanaged => Parallel.For(0, count, i => target[i] = source[start + i]);

    [EntryPoint]
    internal static void CopyOut<T>(ResidentArrayGeneric<T> source, T[] target, int start, int count)
        where T : unmanaged => Parallel.For(0, count, i => target[start + i] = source[i]);

    static bool NeedsStaging<T>(PrimitiveCall call, Elements<T> elements) where T : unmanaged =>
        call.IsOnGpu && elements.Ordinary is not null;

    /// <summary>Where kernels write what <see cref="Unstage"/> then brings to the target.</summary>
    static Elements<T> StageOutput<T>(PrimitiveCall call, Elements<T> target) where T : unmanaged =>
        NeedsStaging(call, target) ? call.Borrow<T>(target.Count) : target;

    static Elements<T> Stage<T>(PrimitiveCall call, Elements<T> source) where T : unmanaged
    {
        Elements<T> staged = StageOutput(call, source);
        if (NeedsStaging(call, source))
            call.Bind(CopyIn<T>)(source.Ordinary!, (int)source.Part.Offset, staged.Part.Array, (int)source.Count);
        return staged;
    }

    static void Unstage<T>(PrimitiveCall call, Elements<T> staged, Elements<T> target) where T : unmanaged
    {
        if (target.Ordinary is not null && staged.Ordinary is null)
            call.Bind(CopyOut<T>)(staged.Part.Array, target.Ordinary, (int)target.Part.Offset, (int)staged.Count);
    }

    static void RequireOne<T>(Elements<T> result, [CallerArgumentExpression(nameof(result))] string name = "")
        where T : unmanaged
    {
        if (result.Count != 1) throw new ArgumentException($"It must have one element, not {result.Count}.", name);
    }

    static void RequireIndexable<T>(Elements<T> values, [CallerArgumentExpression(nameof(values))] string name = "")
        where T : unmanaged
    {
        if (values.Count > int.MaxValue)
            throw new ArgumentException($"This takes up to {int.MaxValue} {name}, not {values.Count}.", name);
    }

    static void RequireMatch<T, TOther>(Elements<T> first, Elements<TOther> second, string name)
        where T : unmanaged where TOther : unmanaged
    {
        if (first.Count != second.Count)
            throw new ArgumentException(
                $"The arrays have {first.Count} and {second.Count} elements; they must match.", name);
        if (first.Overlaps(second) && !first.StartsAt(second))
            throw new ArgumentException("The arrays overlap, and do not start at the same element.", name);
    }
}
