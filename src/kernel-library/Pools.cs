using System;
using System.Buffers;
using System.Numerics;

#pragma warning disable CS0649 // the members of a mirror are .NET's

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A kernel allocates faster than it could search a pool, and a pooled array would outlive its iteration. So .NET's
/// pools hand out new arrays, of the lengths that theirs have.
/// </summary>
[Replaces("System.Buffers.ArrayPool`1")]
[Replaces("System.Buffers.SharedArrayPool`1")]
[Replaces("System.Buffers.ConfigurableArrayPool`1")]
static class Pools<T>
{
    const int Shortest = 16, SharedSizes = 27;

    public static ArrayPool<T> get_Shared() => Primitive.Singleton<DotnetSharedPool<T>>();

    public static T[] Rent(DotnetSharedPool<T> self, int length) => new T[Rounded(length, SharedSizes)];

    public static T[] Rent(DotnetOwnPool<T> self, int length) => new T[Rounded(length, self._buckets!.Length)];

    public static void Return(DotnetSharedPool<T> self, T[] array, bool clear) => Check(array, SharedSizes);

    public static void Return(DotnetOwnPool<T> self, T[] array, bool clear) => Check(array, self._buckets!.Length);

    static int Rounded(int length, int sizes) =>
        length < 0 ? throw new ArgumentOutOfRangeException(nameof(length))
        : length == 0 || length > Shortest << sizes - 1 ? length
        : (int)BitOperations.RoundUpToPowerOf2((uint)Math.Max(length, Shortest));

    static void Check(T[] array, int sizes)
    {
        ArgumentNullException.ThrowIfNull(array);
        if (array.Length != Rounded(array.Length, sizes))
            throw new ArgumentException("The buffer is not associated with this pool and may not be returned to it.");
    }
}

/// <summary>The shared pool of .NET's own methods, which neither show nor misuse what they rent.</summary>
sealed class PlainPool<T> : ArrayPool<T>
{
    public override T[] Rent(int length) => new T[length];

    public override void Return(T[] array, bool clear) { }
}

[Mirrors("System.Buffers.SharedArrayPool`1")]
abstract class DotnetSharedPool<T> : ArrayPool<T>;

[Mirrors("System.Buffers.ConfigurableArrayPool`1")]
sealed class DotnetOwnPool<T>
{
    internal object[]? _buckets;
}
