using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A reference that was read from the host, and whose pointer is not yet in the image.</summary>
internal struct PendingReference
{
    /// <summary>The place of one that stores no pointer, and only brings its value into the graph.</summary>
    internal const long Nowhere = -1;

    internal object Value;

    /// <summary>Set if it leads to the elements of the value.</summary>
    internal Layout? Element;

    internal long Place;

    /// <summary>The type of the array whose lengths follow the pointer, if any do.</summary>
    internal int ArrayType;

    internal uint Hash;
}

/// <summary>Ends an object that one thread writes all the time, and that may lie next to another's.</summary>
[StructLayout(LayoutKind.Sequential, Size = 128)]
internal struct CacheLinePadding;

/// <summary>References that one thread follows together, so that it can ask for their memory ahead.</summary>
internal sealed class Batch
{
    internal const int FullCount = 2048;

    internal PendingReference[] References = new PendingReference[16];
    internal int Count, Done;
    internal CacheLinePadding Padding = default;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Add(object value, long place, Layout? element, int arrayType)
    {
        if (Count == References.Length) Array.Resize(ref References, Count * 2);
        ref PendingReference added = ref References[Count++];
        (added.Value, added.Place, added.ArrayType) = (value, place, arrayType);
        if (element is not null) added.Element = element;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Clear()
    {
        foreach (ref PendingReference reference in References.AsSpan(0, Count)) reference = default;
        Count = Done = 0;
    }
}
