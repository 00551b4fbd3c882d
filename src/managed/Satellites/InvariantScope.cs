using System;
using System.Globalization;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Makes the culture invariant until it is disposed. Tuples and records take no other.</summary>
internal readonly struct InvariantScope : IDisposable
{
    readonly CultureInfo outer = CultureInfo.CurrentCulture;

    public InvariantScope() => CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;

    public void Dispose() => CultureInfo.CurrentCulture = outer;
}
