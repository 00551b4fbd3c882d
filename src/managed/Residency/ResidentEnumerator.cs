using System.Collections;
using System.Collections.Generic;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Goes through a resident array or a slice of one, on the host and in kernels.</summary>
public struct ResidentEnumerator<T> : IEnumerator<T> where T : struct
{
    readonly ResidentArrayGeneric<T> array;
    readonly long offset, count;
    long index;

    internal ResidentEnumerator(ResidentArrayGeneric<T> array, long offset, long count) =>
        (this.array, this.offset, this.count, index) = (array, offset, count, -1);

    /// <inheritdoc/>
    public readonly T Current
    {
        get
        {
            Bounds.CheckIndex(index, count);
            return array.Load(offset, index);
        }
    }

    readonly object IEnumerator.Current => Current;

    /// <inheritdoc/>
    public bool MoveNext() => ++index < count;

    /// <inheritdoc/>
    public void Reset() => index = -1;

    /// <inheritdoc/>
    public readonly void Dispose() { }
}
