using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Pairs the objects that a launch made with those that its reference made, and compares them.</summary>
internal sealed class NewObjects(Footprint footprint, TypeTable types, Tolerance tolerance)
{
    readonly Dictionary<object, object> partners = new(ReferenceEqualityComparer.Instance);
    readonly Queue<(Region Got, Region Want)> pending = new();

    /// <summary>The path of the first difference that was found inside a new object.</summary>
    internal string? Difference { get; private set; }

    /// <summary><paramref name="got"/> is what the launch left in the place.</summary>
    internal bool AreAlike(Place place, object? got)
    {
        pending.Clear();
        if (!Pair(place, got, ClrMemory.Slot(ref place.Now))) return false;
        while (pending.TryDequeue(out var regions))
        {
            for (long index = 0; index < regions.Want.Count; index++)
            {
                foreach (Leaf leaf in regions.Want.Anatomy.Leaves)
                {
                    var want = new Place(regions.Want, index, leaf);
                    if (AreAlike(want with { Region = regions.Got }, want)) continue;
                    Difference ??= want.Path;
                    return false;
                }
            }
        }
        return true;
    }

    bool AreAlike(Place got, Place want)
    {
        Leaf leaf = want.Leaf;
        if (leaf.IsReference) return Pair(want, ClrMemory.Slot(ref got.Now), ClrMemory.Slot(ref want.Now));
        // An iterator remembers the thread that made it.
        if (Snapshot.AreSame(ref got.Now, ref want.Now, leaf.Size)
            || leaf.Field is "<>l__initialThreadId" or "_threadId")
            return true;
        return Distance.Between(leaf.Type, ref got.Now, ref want.Now) is { } apart
            ? tolerance.Admits(apart)
            : Distance.AreBothNaN(leaf.Type, ref got.Now, ref want.Now);
    }

    bool PairTargets(Place place, Delegate got, Delegate want)
    {
        Delegate[] gotItems = got.GetInvocationList(), wantItems = want.GetInvocationList();
        return gotItems.Length == wantItems.Length && gotItems.Zip(wantItems).All(each =>
            each.First.Method == each.Second.Method && Pair(place, each.First.Target, each.Second.Target));
    }

    bool Pair(Place place, object? got, object? want)
    {
        if (got == want) return true;
        if (got is null || want is null || got.GetType() != want.GetType()) return false;
        if (got is string or StringBuilder) return got.ToString() == want.ToString();
        if (got is Delegate bound) return PairTargets(place, bound, (Delegate)want);
        if (footprint.PathOf(got) is not null || footprint.PathOf(want) is not null) return false;
        if (partners.TryGetValue(got, out object? partner)) return partner == want;
        if (!partners.TryAdd(want, got)) return false;
        partners.Add(got, want);
        // The order of buckets follows from hash codes, which differ between new objects.
        if (Rehashing.For(got.GetType()) is not null) (got, want) = (Entries(got), Entries(want));
        for (int axis = 0; got is Array array && axis < array.Rank; axis++)
        {
            if (array.GetLength(axis) != ((Array)want).GetLength(axis)) return false;
        }
        pending.Enqueue((Describe(got, place), Describe(want, place)));
        return true;
    }

    static object[] Entries(object table) => [.. ((IEnumerable)table).Cast<object>()];

    Region Describe(object made, Place parent) => made is Array array
        ? new(parent.Region.Root, Anatomy.OfValue(array.GetType().GetElementType()!), array.LongLength)
        { Owner = array, Parent = parent, HasIndex = true }
        : new(parent.Region.Root, Anatomy.OfObject(made.GetType(), types), 1) { Owner = made, Parent = parent };
}
