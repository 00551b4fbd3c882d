namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Hands out successive slices of a block's shared memory.</summary>
public struct SharedMemoryAllocator<T> where T : struct
{
    /// <summary>The next slice, which all threads of the block share. A direct call gives a new array.</summary>
    public readonly T[] allocate(int count) => new T[count];
}
