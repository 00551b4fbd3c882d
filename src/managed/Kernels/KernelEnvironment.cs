using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Statics through which a kernel gets what .NET would ask the system or its runtime for.</summary>
internal static class KernelEnvironment
{
    internal static TimeZoneInfo? LocalZone;

    /// <summary>Each launch asks anew, since the program may have cleared .NET's cache.</summary>
    internal static ref byte AddressOfLocalZone()
    {
        LocalZone = TimeZoneInfo.Local;
        return ref Unsafe.As<TimeZoneInfo, byte>(ref LocalZone);
    }

    internal static class Marshalled<T>
    {
        /// <summary>Zero if the type has none, which matters only to a launch that comes to ask.</summary>
        internal static readonly int Size = Measure();

        static int Measure()
        {
            try
            {
                return Marshal.SizeOf<T>();
            }
            catch (ArgumentException)
            {
                return 0;
            }
        }
    }
}
