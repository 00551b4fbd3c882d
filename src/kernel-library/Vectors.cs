using System;
using System.Numerics;
using System.Runtime.Intrinsics;
using System.Threading;

#pragma warning disable CS8500 // these hold only numbers

namespace Hybridizer.KernelLibrary;

// Their IL adds from left to right, but the JIT compiler's code in pairs. A CPU has them as intrinsics.
[Replaces("System.Numerics.Vector")]
static class VectorSums
{
    public static T Sum<T>(Vector<T> value) => Vector256.Sum(value.AsVector256());
    public static T Dot<T>(Vector<T> left, Vector<T> right) => Sum(left * right);
}

/// <summary>Methods of Vector128 for Vector3 and its like, which have only numbers: see import/vectors.h.</summary>
static class FourNumbers
{
    internal static Vector4 Clamp(Vector4 value, Vector4 min, Vector4 max) => Vector4.Min(Vector4.Max(value, min), max);

    internal static Vector4 Lerp(Vector4 x, Vector4 y, Vector4 t) =>
        new(float.Lerp(x.X, y.X, t.X), float.Lerp(x.Y, y.Y, t.Y), float.Lerp(x.Z, y.Z, t.Z), float.Lerp(x.W, y.W, t.W));

    internal static float GetElement(Vector4 all, int index) => (uint)index < 4
        ? index == 0 ? all.X : index == 1 ? all.Y : index == 2 ? all.Z : all.W
        : throw new ArgumentOutOfRangeException(nameof(index));

    internal static Vector4 WithElement(Vector4 all, int index, float value) => (uint)index < 4
        ? new(index == 0 ? value : all.X, index == 1 ? value : all.Y,
            index == 2 ? value : all.Z, index == 3 ? value : all.W)
        : throw new ArgumentOutOfRangeException(nameof(index));
}

/// <summary>
/// The instructions of x86 that reach memory in several places, or only to order it. They are plain accesses here, so
/// that every analysis sees them. The transcoder's import/x86.c chooses the type arguments.
/// </summary>
[Replaces("System.Runtime.Intrinsics.X86.Sse"), Replaces("System.Runtime.Intrinsics.X86.Sse2")]
[Replaces("System.Runtime.Intrinsics.X86.Bmi2"), Replaces("System.Runtime.Intrinsics.X86.Bmi2+X64")]
static unsafe class X86
{
    public static void LoadFence() => Interlocked.MemoryBarrier();
    public static void StoreFence() => Interlocked.MemoryBarrier();
    public static void MemoryFence() => Interlocked.MemoryBarrier();
    public static void Prefetch0(void* address) { }
    public static void Prefetch1(void* address) { }
    public static void Prefetch2(void* address) { }
    public static void PrefetchNonTemporal(void* address) { }

    public static uint MultiplyNoFlags(uint left, uint right) => (uint)((ulong)left * right >> 32);
    public static ulong MultiplyNoFlags(ulong left, ulong right) => Math.BigMul(left, right, out _);
    public static ulong MultiplyNoFlags(ulong left, ulong right, ulong* low) => Math.BigMul(left, right, out *low);

    public static uint MultiplyNoFlags(uint left, uint right, uint* low)
    {
        *low = left * right;
        return MultiplyNoFlags(left, right);
    }

    internal static void Require(bool isSupported)
    {
        if (!isSupported) throw new PlatformNotSupportedException();
    }

    static bool IsChosen<T>(void* mask, int index) => ((sbyte*)mask)[(index + 1) * sizeof(T) - 1] < 0;

    static T At<T, TIndex>(T* start, TIndex index, byte scale) => scale is 1 or 2 or 4 or 8
        ? *(T*)((byte*)start + Primitive.IntegerValue(index) * scale)
        : throw new ArgumentOutOfRangeException(nameof(scale));

    internal static TData Gather<TData, T, TIndices, TIndex>(T* start, TIndices indices, byte scale)
    {
        TData result = default!;
        for (int i = 0; i < Math.Min(sizeof(TData) / sizeof(T), sizeof(TIndices) / sizeof(TIndex)); i++)
            ((T*)&result)[i] = At(start, ((TIndex*)&indices)[i], scale);
        return result;
    }

    internal static TData GatherMask<TData, T, TIndices, TIndex>(TData others, T* start, TIndices indices, TData mask,
        byte scale)
    {
        TData result = default!;
        for (int i = 0; i < Math.Min(sizeof(TData) / sizeof(T), sizeof(TIndices) / sizeof(TIndex)); i++)
            ((T*)&result)[i] = IsChosen<T>(&mask, i) ? At(start, ((TIndex*)&indices)[i], scale) : ((T*)&others)[i];
        return result;
    }

    internal static TData MaskLoad<TData, T, TMask, TFlag>(T* source, TMask mask)
    {
        TData result = default!;
        for (int i = 0; i < sizeof(TData) / sizeof(T); i++)
            if (IsChosen<TFlag>(&mask, i)) ((T*)&result)[i] = source[i];
        return result;
    }

    internal static void MaskStore<TData, T, TMask, TFlag>(T* target, TMask mask, TData data)
    {
        for (int i = 0; i < sizeof(TData) / sizeof(T); i++)
            if (IsChosen<TFlag>(&mask, i)) target[i] = ((T*)&data)[i];
    }

    internal static void MaskMove<TData, T, TMask, TFlag>(TData data, TMask mask, T* target) =>
        MaskStore<TData, T, TMask, TFlag>(target, mask, data);
}
