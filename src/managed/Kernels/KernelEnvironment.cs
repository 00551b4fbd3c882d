using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security.Cryptography;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Statics through which a kernel gets what .NET would ask the system or its runtime for.</summary>
internal static class KernelEnvironment
{
    internal record struct Times(long Timestamp, long UtcTicks, long TickCount);

    [InlineArray(8)]
    internal struct Key
    {
        uint word;
    }

    internal static readonly bool IsWindows = OperatingSystem.IsWindows();

    [ThreadStatic] internal static TimeZoneInfo? LocalZone;
    [ThreadStatic] internal static Times Start;
    [ThreadStatic] internal static Key RandomKey;

    /// <summary>Each launch gets new values.</summary>
    internal static ref byte AddressOfFresh(string field)
    {
        switch (field)
        {
            case nameof(LocalZone):
                LocalZone = TimeZoneInfo.Local;
                return ref Unsafe.As<TimeZoneInfo, byte>(ref LocalZone);
            case nameof(Start):
                Start = new(Stopwatch.GetTimestamp(), DateTime.UtcNow.Ticks, Environment.TickCount64);
                return ref Unsafe.As<Times, byte>(ref Start);
            default:
                RandomNumberGenerator.Fill(MemoryMarshal.AsBytes<uint>(RandomKey));
                return ref Unsafe.As<Key, byte>(ref RandomKey);
        }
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
