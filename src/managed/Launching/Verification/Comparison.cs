using System;
using System.Collections.Generic;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Holds what a launch left against what its reference has just left in the host's memory.</summary>
internal sealed class Comparison(LaunchCall call, Footprint footprint, Snapshot launched, string reference)
{
    readonly Tolerance tolerance = Verifier.Tolerance;
    readonly NewObjects made = new(footprint, call.Kernel.Satellite.Types, Verifier.Tolerance);

    Place? first;
    long count;
    Distance? largest;

    string Flavor => call.Kernel.Satellite.Flavor;

    /// <summary>Whether the two agree within the tolerance.</summary>
    internal bool Run()
    {
        foreach (Region region in footprint.Regions)
        {
            if (launched.Matches(region)) continue;
            for (long index = 0; index < region.Count; index++)
            {
                foreach (Leaf leaf in region.Anatomy.Leaves) Compare(new Place(region, index, leaf));
            }
        }
        return first is null;
    }

    /// <summary>After a run that found a difference: lines that each start with a line break.</summary>
    internal string Report()
    {
        Place place = first!.Value;
        var text = new StringBuilder($"\n  {Contrast(place)}");
        if (DistanceAt(place) is { } distance) text.Append($", {distance.Ulps} ulp apart");
        if (made.Difference is { } inner) text.Append($"\n  the new objects differ in {inner}");
        text.Append(Writers(place));
        if (count > 1) text.Append($"\n  {count} values differ");
        // Beyond this it is not rounding, and a tolerance would only hide it.
        if (largest is { Relative: < 1e-2 } most)
            text.Append($"\n  help: if it is rounding, set HYBRIDIZER_VERIFY_ULPS={most.Ulps} or " +
                $"HYBRIDIZER_VERIFY_TOLERANCE=1e{Math.Ceiling(Math.Log10(Math.Max(most.Relative, 1e-16)))}");
        return text.ToString();
    }

    void Compare(Place place)
    {
        if (launched.Matches(place)) return;
        Distance? distance = DistanceAt(place);
        if (distance is { } apart ? tolerance.Admits(apart) : AreEquivalent(place)) return;
        if (count++ == 0) (first, largest) = (place, distance);
        largest = (largest, distance) is ({ } most, { } next)
            ? new Distance(Math.Max(most.Ulps, next.Ulps), Math.Max(most.Relative, next.Relative))
            : null;
    }

    Distance? DistanceAt(Place place) => Distance.Between(place.Leaf.Type, ref launched.BytesAt(place), ref place.Now);

    bool AreEquivalent(Place place) => place.Leaf.IsReference
        ? made.AreAlike(place, launched.ReferenceAt(place))
        : Distance.AreBothNaN(place.Leaf.Type, ref launched.BytesAt(place), ref place.Now);

    string Contrast(Place place)
    {
        object? got = place.Leaf.IsReference ? launched.ReferenceAt(place) : null;
        object? want = place.Leaf.IsReference ? ClrMemory.Slot(ref place.Now) : null;
        return $"{place.Path} is {Show(place.Leaf, got, ref launched.BytesAt(place))} from {Flavor} but " +
            $"{Show(place.Leaf, want, ref place.Now)} from {reference}";
    }

    string Writers(Place place)
    {
        List<string> lines = call.WritersOf(place);
        return lines.Count == 0
            ? $"\n  {call.Where()}: the kernel starts here"
            : string.Concat(lines.ConvertAll(line => $"\n  {line}: {(lines.Count > 1 ? "may be " : "")}written here"));
    }

    string Show(Leaf leaf, object? referent, ref byte bytes)
    {
        if (leaf.IsReference)
            return referent switch
            {
                null => "null",
                string text => $"\"{text}\"",
                Delegate bound => bound.Method.Name,
                _ => footprint.PathOf(referent) is { } path ? $"what was {path}" : $"a {referent.GetType()}",
            };
        Type type = leaf.IsPointer ? typeof(nint) : leaf.Type == typeof(half) ? typeof(Half) : leaf.Type;
        var holder = Array.CreateInstance(type, 1);
        ClrMemory.Copy(ref ClrMemory.Elements(holder), ref bytes, leaf.Size);
        return $"{holder.GetValue(0)}";
    }
}
