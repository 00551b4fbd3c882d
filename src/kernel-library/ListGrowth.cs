using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

/// <summary>.NET's capacities, but in a GPU's local memory: see the transcoder's world/local_heaps.h.</summary>
[Replaces("System.Collections.Generic.List`1")]
static class ListGrowth<T>
{
    const int FirstCapacity = 4;

    public static void Grow(List<T> list, int least)
    {
        int old = list.Capacity;
        int doubled = old == 0 ? FirstCapacity : (int)Math.Min(2 * (uint)old, (uint)Array.MaxLength);
        int capacity = Math.Max(doubled, least);
        list.Capacity = Primitive.IsGpu() ? Roomy(capacity, Unsafe.SizeOf<T>()) : capacity;
    }

    [Native("roomy_capacity")] static extern int Roomy(int capacity, int size);
}
