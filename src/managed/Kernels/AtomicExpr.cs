using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Atomic updates by any function. The function may run more than once, so it must have no side effects.
/// </summary>
public struct AtomicExpr
{
    /// <summary>Atomically stores <c>func(address, val)</c>, and returns what it stored.</summary>
    public static int apply(ref int address, int val, Func<int, int, int> func)
    {
        int seen = address;
        while (true)
        {
            int updated = func(seen, val);
            int found = Interlocked.CompareExchange(ref address, updated, seen);
            if (found == seen) return updated;
            seen = found;
        }
    }

    /// <summary>Atomically stores <c>func(address, val)</c>, and returns what it stored.</summary>
    public static long apply(ref long address, long val, Func<long, long, long> func)
    {
        long seen = address;
        while (true)
        {
            long updated = func(seen, val);
            long found = Interlocked.CompareExchange(ref address, updated, seen);
            if (found == seen) return updated;
            seen = found;
        }
    }

    /// <summary>Atomically stores <c>func(address, val)</c>, and returns what it stored.</summary>
    public static float apply(ref float address, float val, Func<float, float, float> func)
    {
        // Bits are compared, since NaN differs from itself and the two zeros do not differ.
        ref int bits = ref Unsafe.As<float, int>(ref address);
        int seen = bits;
        while (true)
        {
            float updated = func(BitConverter.Int32BitsToSingle(seen), val);
            int found = Interlocked.CompareExchange(ref bits, BitConverter.SingleToInt32Bits(updated), seen);
            if (found == seen) return updated;
            seen = found;
        }
    }

    /// <summary>Atomically stores <c>func(address, val)</c>, and returns what it stored.</summary>
    public static double apply(ref double address, double val, Func<double, double, double> func)
    {
        // Bits are compared, since NaN differs from itself and the two zeros do not differ.
        ref long bits = ref Unsafe.As<double, long>(ref address);
        long seen = bits;
        while (true)
        {
            double updated = func(BitConverter.Int64BitsToDouble(seen), val);
            long found = Interlocked.CompareExchange(ref bits, BitConverter.DoubleToInt64Bits(updated), seen);
            if (found == seen) return updated;
            seen = found;
        }
    }
}
