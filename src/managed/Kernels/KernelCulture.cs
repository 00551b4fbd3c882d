using System;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Statics through which a kernel that parses numbers gets the formats of the launching thread.</summary>
internal static class KernelCulture
{
    internal static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    internal static readonly NumberFormatInfo InvariantNumbers = NumberFormatInfo.InvariantInfo;

    [ThreadStatic] internal static NumberFormatInfo? CurrentNumbers;

    internal static ref byte AddressOfCurrent()
    {
        CurrentNumbers = NumberFormatInfo.CurrentInfo;
        return ref Unsafe.As<NumberFormatInfo, byte>(ref CurrentNumbers);
    }
}
