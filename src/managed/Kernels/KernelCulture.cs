using System;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Statics through which a kernel gets the cultures of the launching thread.</summary>
internal static class KernelCulture
{
    internal static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    internal static readonly NumberFormatInfo InvariantNumbers = NumberFormatInfo.InvariantInfo;

    // Without ICU, .NET compares by code. In any culture "a" comes before "B".
    internal static readonly bool IsInvariantMode = Invariant.CompareInfo.Compare("a", "B") > 0;

    [ThreadStatic] internal static CultureInfo? Current, CurrentUI;

    internal static ref byte AddressOfCurrent(string field)
    {
        (Current, CurrentUI) = (CultureInfo.CurrentCulture, CultureInfo.CurrentUICulture);
        return ref Unsafe.As<CultureInfo, byte>(ref field == nameof(Current) ? ref Current : ref CurrentUI);
    }
}
