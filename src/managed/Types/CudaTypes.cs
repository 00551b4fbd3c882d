using System;
using System.Globalization;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A size in bytes.</summary>
public readonly struct size_t(long value)
{
    readonly long value = value;

    /// <summary>From a number.</summary>
    public static implicit operator size_t(int value) => new(value);

    /// <summary>From a number.</summary>
    public static implicit operator size_t(uint value) => new(value);

    /// <summary>From a number.</summary>
    public static implicit operator size_t(long value) => new(value);

    /// <summary>To a number.</summary>
    public static explicit operator int(size_t size) => (int)size.value;

    /// <summary>To a number.</summary>
    public static explicit operator uint(size_t size) => (uint)size.value;

    /// <summary>To a number.</summary>
    public static explicit operator long(size_t size) => size.value;

    /// <summary>To a number.</summary>
    public static explicit operator ulong(size_t size) => (ulong)size.value;

    /// <summary>Divides, rounding down.</summary>
    public static size_t operator /(size_t size, int divisor) => new(size.value / divisor);

    /// <summary>The number, in decimal.</summary>
    public override string ToString() => value.ToString(CultureInfo.InvariantCulture);
}

/// <summary>A queue of device work. The handle is the driver's own, so other CUDA libraries accept it.</summary>
public readonly struct cudaStream_t(IntPtr handle)
{
    readonly IntPtr handle = handle;

    /// <summary>The default stream.</summary>
    public static cudaStream_t NO_STREAM => default;

    /// <summary>The driver's handle.</summary>
    public static implicit operator IntPtr(cudaStream_t stream) => stream.handle;
}

/// <summary>A point in a stream. The handle is the driver's own, so other CUDA libraries accept it.</summary>
public readonly struct cudaEvent_t(IntPtr handle)
{
    readonly IntPtr handle = handle;

    /// <summary>The driver's handle.</summary>
    public static implicit operator IntPtr(cudaEvent_t marker) => marker.handle;
}

/// <summary>The direction of a copy.</summary>
public enum cudaMemcpyKind
{
    /// <summary>Within the host.</summary>
    cudaMemcpyHostToHost,
    /// <summary>An upload.</summary>
    cudaMemcpyHostToDevice,
    /// <summary>A download.</summary>
    cudaMemcpyDeviceToHost,
    /// <summary>Within the device.</summary>
    cudaMemcpyDeviceToDevice,
    /// <summary>Told from the addresses.</summary>
    cudaMemcpyDefault,
}

/// <summary>How to divide on-chip memory between shared memory and the L1 cache.</summary>
public enum cudaFuncCache
{
    /// <summary>As the driver likes.</summary>
    cudaFuncCachePreferNone,
    /// <summary>More shared memory.</summary>
    cudaFuncCachePreferShared,
    /// <summary>More cache.</summary>
    cudaFuncCachePreferL1,
    /// <summary>The same of each.</summary>
    cudaFuncCachePreferEqual,
}
