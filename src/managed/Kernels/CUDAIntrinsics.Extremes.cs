using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

public static partial class CUDAIntrinsics
{
    /// <summary>Atomically stores <c>Math.Min</c> of the two, and returns the value from before.</summary>
    public static int AtomicMin(ref int value, int other) => Extremes.Min(ref value, other);

    /// <inheritdoc cref="AtomicMin(ref int, int)"/>
    public static uint AtomicMin(ref uint value, uint other) => Extremes.Min(ref value, other);

    /// <inheritdoc cref="AtomicMin(ref int, int)"/>
    public static long AtomicMin(ref long value, long other) => Extremes.Min(ref value, other);

    /// <inheritdoc cref="AtomicMin(ref int, int)"/>
    public static ulong AtomicMin(ref ulong value, ulong other) => Extremes.Min(ref value, other);

    /// <inheritdoc cref="AtomicMin(ref int, int)"/>
    public static float AtomicMin(ref float value, float other) => Extremes.Min(ref value, other);

    /// <inheritdoc cref="AtomicMin(ref int, int)"/>
    public static double AtomicMin(ref double value, double other) => Extremes.Min(ref value, other);

    /// <summary>Atomically stores <c>Math.Max</c> of the two, and returns the value from before.</summary>
    public static int AtomicMax(ref int value, int other) => Extremes.Max(ref value, other);

    /// <inheritdoc cref="AtomicMax(ref int, int)"/>
    public static uint AtomicMax(ref uint value, uint other) => Extremes.Max(ref value, other);

    /// <inheritdoc cref="AtomicMax(ref int, int)"/>
    public static long AtomicMax(ref long value, long other) => Extremes.Max(ref value, other);

    /// <inheritdoc cref="AtomicMax(ref int, int)"/>
    public static ulong AtomicMax(ref ulong value, ulong other) => Extremes.Max(ref value, other);

    /// <inheritdoc cref="AtomicMax(ref int, int)"/>
    public static float AtomicMax(ref float value, float other) => Extremes.Max(ref value, other);

    /// <inheritdoc cref="AtomicMax(ref int, int)"/>
    public static double AtomicMax(ref double value, double other) => Extremes.Max(ref value, other);
}

/// <summary>For numbers of 4 or 8 bytes. The kernel library replaces the methods.</summary>
internal static class Extremes
{
    internal static T Min<T>(ref T value, T other) where T : unmanaged, INumber<T> => Update(ref value, other, T.Min);

    internal static T Max<T>(ref T value, T other) where T : unmanaged, INumber<T> => Update(ref value, other, T.Max);

    // Bits are compared, since NaN differs from itself and the two zeros do not differ.
    static unsafe T Update<T>(ref T value, T other, Func<T, T, T> choose) where T : unmanaged
    {
        while (true)
        {
            T seen = value, chosen = choose(seen, other);
            bool isStored = sizeof(T) == sizeof(int)
                ? Interlocked.CompareExchange(ref Unsafe.As<T, int>(ref value), Unsafe.BitCast<T, int>(chosen),
                    Unsafe.BitCast<T, int>(seen)) == Unsafe.BitCast<T, int>(seen)
                : Interlocked.CompareExchange(ref Unsafe.As<T, long>(ref value), Unsafe.BitCast<T, long>(chosen),
                    Unsafe.BitCast<T, long>(seen)) == Unsafe.BitCast<T, long>(seen);
            if (isStored) return seen;
        }
    }
}
