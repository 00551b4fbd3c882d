using System;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Pins arrays for one launch after another. Giving a handle a new target is quicker than making one.
/// </summary>
internal sealed class Pins
{
    const int ReusedCount = 16;

    GCHandle[] handles = new GCHandle[ReusedCount];
    int count;

    ~Pins()
    {
        foreach (GCHandle handle in handles)
        {
            if (handle.IsAllocated) handle.Free();
        }
    }

    internal void Add(Array array)
    {
        if (count == handles.Length) Array.Resize(ref handles, count * 2);
        if (handles[count].IsAllocated) handles[count].Target = array;
        else handles[count] = GCHandle.Alloc(array, GCHandleType.Pinned);
        count++;
    }

    internal void Clear()
    {
        while (count > ReusedCount) handles[--count].Free();
        while (count > 0) handles[--count].Target = null;
    }
}
