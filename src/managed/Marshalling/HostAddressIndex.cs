using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Where the originals of a kept graph are, so that a launch with a span or a ref need not look at each. It holds until
/// a collection of the youngest generation among them. Even then it is right for the view that it was made for, whose
/// object was pinned meanwhile.
/// </summary>
internal sealed unsafe class HostAddressIndex
{
    readonly ItemTable items;
    readonly long[] addresses;
    readonly int[] numbers;
    readonly int generation = GC.MaxGeneration, collections;

    internal HostAddressIndex(ItemTable items)
    {
        this.items = items;
        Span<int> counts = stackalloc int[GC.MaxGeneration + 1];
        for (int each = 0; each < counts.Length; each++) counts[each] = GC.CollectionCount(each);
        List<int> copies = [];
        for (int number = 0; number < items.Reserved; number++)
        {
            if (items[number] is not { Owner: { } owner, IsCopy: true }) continue;
            copies.Add(number);
            generation = Math.Min(generation, GC.GetGeneration(owner));
        }
        collections = counts[generation];
        numbers = [.. copies];
        addresses = Array.ConvertAll(numbers, number => (long)Unsafe.AsPointer(ref items[number].Host));
        Array.Sort(addresses, numbers);
    }

    internal bool IsCurrent => GC.CollectionCount(generation) == collections;

    internal Item? Find(View view)
    {
        int found = Array.BinarySearch(addresses, (long)view.Start);
        if (found == ~0) return null;
        Item item = items[numbers[found >= 0 ? found : ~found - 1]];
        return view.Overlaps(item) ? item : null;
    }
}
