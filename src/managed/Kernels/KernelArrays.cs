namespace Hybridizer.Runtime.CUDAImports;

/// <summary>An array of zeros that belongs to one thread; the same as <c>new T[count]</c>.</summary>
public readonly struct StackArray<T>(int count)
{
    /// <summary>The elements.</summary>
    public T[] data { get; } = new T[count];

    /// <summary>One element.</summary>
    public ref T this[int index] => ref data[index];
}

/// <summary>Where a <see cref="HybridArray{T}"/> lives.</summary>
public enum HybridArrayFlags
{
    /// <summary>With the thread that makes it.</summary>
    None,
    /// <summary>In the block's shared memory, as from <see cref="SharedMemoryAllocator{T}"/>.</summary>
    Shared,
}

/// <summary>An array that a kernel makes for one thread or for its block.</summary>
public readonly struct HybridArray<T> where T : struct
{
    readonly T[] data;

    /// <summary>An array of zeros for this thread.</summary>
    public HybridArray(int count) => data = new T[count];

    /// <summary>An array in the given memory.</summary>
    public HybridArray(int count, HybridArrayFlags flags) =>
        data = flags == HybridArrayFlags.Shared ? new SharedMemoryAllocator<T>().allocate(count) : new T[count];

    /// <summary>The number of elements.</summary>
    public int Length => data.Length;

    /// <summary>One element.</summary>
    public ref T this[int index] => ref data[index];
}
