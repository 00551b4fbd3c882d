using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Numerics;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

internal enum StepKind { Bytes, Object, Array, Delegate, Type, ResidentData }

/// <summary>One piece of a value: where it is on each side, and how it crosses.</summary>
/// <param name="Kind">How it crosses.</param>
/// <param name="Host">Its offset in the CLR's value.</param>
/// <param name="Device">Its offset in the device's value.</param>
/// <param name="Size">Its size on the device.</param>
/// <param name="Type">Of a reference, the declared type.</param>
/// <param name="Written">Whether some kernel may assign it.</param>
internal readonly record struct Step(StepKind Kind, int Host, int Device, int Size, DeviceType? Type, bool Written)
{
    /// <summary>In place of a field's name.</summary>
    internal const string Boxed = "";

    /// <summary>The static, or the field of a class, that it is part of. Null in an element.</summary>
    internal string? Field { get; init; }

    /// <summary>If its bytes are a struct's, the <see cref="Layout.Parts"/> of that.</summary>
    internal Part[]? Members { get; init; }

    internal int HostSize => Kind == StepKind.Bytes ? Size : IntPtr.Size;
}

/// <summary>Numbers that lie side by side on both sides, each of <paramref name="Grain"/> bytes.</summary>
internal readonly record struct Part(int Host, int Device, int Size, int Grain);

/// <summary>A field in which a collection of .NET keeps what a property made when it was first read.</summary>
/// <param name="Host">The field's offset in the CLR's object.</param>
/// <param name="Property">The property that fills it.</param>
internal readonly record struct CachedView(int Host, PropertyInfo Property);

/// <summary>How a value, or the contents of an object, crosses to the device; nested structs are flattened.</summary>
internal sealed class Layout
{
    static readonly object Gate = new();
    static volatile Layout?[] numbered = new Layout[64];

    // Those that lead to the types of a plug-in.
    static readonly ConcurrentDictionary<int, WeakReference> Collectible = new();
    static int count;

    internal static readonly Layout OfByte = OfBytes(1);

    internal readonly int HostSize, DeviceSize;
    internal readonly Step[] Steps;

    /// <summary>Both sides have the same bytes.</summary>
    internal readonly bool IsBlittable;

    internal readonly bool HasReferences, IsWritten;

    /// <summary>Stands for it where a reference would take too much room.</summary>
    internal readonly int Number;

    /// <summary>The bytes of the steps in as few pieces as can be.</summary>
    internal readonly Part[] Copies;

    /// <summary>The numbers that kernels may assign. Each comes back whole, or not at all.</summary>
    internal readonly Part[] Parts;

    /// <summary>The steps that are more than bytes.</summary>
    internal readonly Step[] References;

    /// <summary>The stretch of the device's value that has all that kernels may assign.</summary>
    internal readonly int WrittenStart, WrittenSize;

    internal Layout(int hostSize, int deviceSize, Step[] steps)
    {
        (HostSize, DeviceSize, Steps) = (hostSize, deviceSize, steps);
        IsBlittable = hostSize == deviceSize;
        List<Part> copies = [], parts = [];
        int start = deviceSize, end = 0;
        foreach (Step step in steps)
        {
            IsBlittable &= step.Kind == StepKind.Bytes && step.Host == step.Device;
            if (step.Written) (start, end) = (Math.Min(start, step.Device), Math.Max(end, step.Device + step.Size));
            if (step.Kind != StepKind.Bytes) continue;
            Join(copies, new Part(step.Host, step.Device, step.Size, 1));
            foreach (Part part in step.Written ? step.Members ?? [new(0, 0, step.Size, GrainOf(step.Size))] : [])
                Join(parts, part with { Host = step.Host + part.Host, Device = step.Device + part.Device });
        }
        (Copies, Parts) = (copies.ToArray(), parts.ToArray());
        References = Array.FindAll(steps, step => step.Kind != StepKind.Bytes);
        (HasReferences, IsWritten) = (References.Length > 0, end > 0);
        if (IsWritten) (WrittenStart, WrittenSize) = (start, end - start);
        lock (Gate)
        {
            Layout?[] all = numbered;
            if (count == all.Length) Array.Resize(ref all, count * 2);
            Number = count++;
            List<Layout>? owner = Array.Find(steps, step => step.Type is not null).Type?.Table.OwnLayouts;
            owner?.Add(this);
            if (owner is null) all[Number] = this;
            else Collectible[Number] = new(this);
            numbered = all;
        }
    }

    /// <summary>Of the manifest's type that it lays out, if there is one.</summary>
    internal int TypeId { get; set; }

    /// <summary>Those that kernels may fill. The host does it first, since what a kernel makes cannot stay.</summary>
    internal CachedView[] CachedViews { get; init; } = [];

    /// <summary>If not null, it gives the object whose fields a kernel gets for this one.</summary>
    internal Func<object, object>? Source { get; init; }

    internal static Layout OfBytes(int size) =>
        new(size, size, [new Step(StepKind.Bytes, 0, 0, size, null, Written: true)]);

    internal static Layout Numbered(int number) => numbered[number] ?? (Layout)Collectible[number].Target!;

    /// <summary>
    /// A blittable struct as one step. Overlaid members are cut wherever one of them ends, and bytes that no member
    /// describes count as numbers of <paramref name="spareSize"/> bytes.
    /// </summary>
    internal Layout AsBytes(int spareSize)
    {
        var endsAt = new bool[HostSize + 1];
        var isMember = new bool[HostSize];
        foreach (Part part in Parts)
        {
            isMember.AsSpan(part.Host, part.Size).Fill(true);
            for (int at = 0; at <= part.Size; at += part.Grain) endsAt[part.Host + at] = true;
        }
        List<Part> members = [];
        for (int start = 0, end = 1; end <= HostSize; end++)
        {
            if (!endsAt[end] && end < HostSize && (isMember[start] || end - start < spareSize)) continue;
            Join(members, new Part(start, start, end - start, GrainOf(end - start)));
            start = end;
        }
        return new(HostSize, HostSize,
            [new Step(StepKind.Bytes, 0, 0, HostSize, null, Written: true) { Members = members.ToArray() }]);
    }

    static int GrainOf(int size) => 1 << BitOperations.TrailingZeroCount(size | sizeof(long));

    static void Join(List<Part> parts, Part next)
    {
        if (parts is [.., var last] && last.Grain == next.Grain && last.Host + last.Size == next.Host
            && last.Device + last.Size == next.Device)
            parts[^1] = last with { Size = last.Size + next.Size };
        else parts.Add(next);
    }

    /// <summary>Whether the same host memory seen through either layout gives the same device memory.</summary>
    internal bool Matches(Layout other) =>
        this == other || (IsBlittable && other.IsBlittable) || (IsObjectPointer && other.IsObjectPointer);

    bool IsObjectPointer => DeviceSize == 8 && Steps is [{ Kind: StepKind.Object }];
}
