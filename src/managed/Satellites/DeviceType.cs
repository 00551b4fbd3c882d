using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A type of a manifest, compared with the CLR's on first use.</summary>
internal sealed unsafe class DeviceType(TypeTable table, int id, HybType* listed)
{
    /// <summary>An object starts with its type id, padded.</summary>
    internal const int HeaderSize = 8;

    Type? type;
    Layout? value, contents, elements;

    internal int Id => id;

    internal TypeTable Table => table;

    internal HybTypeKind Kind => listed->Kind;

    /// <summary>False for a class that is listed only by name, since the build saw no host code pass one.</summary>
    internal bool HasObjectLayout =>
        Kind is HybTypeKind.Struct or HybTypeKind.Scalar || (Kind == HybTypeKind.Class && listed->Size > 0);

    internal int Rank => listed->Rank;

    internal DeviceType Element => table[listed->Element];

    internal ReadOnlySpan<HybField> Fields => new(listed->Fields, listed->FieldCount);

    internal Type Type => type ??= table.Resolve(listed->Name.ToString());

    /// <summary>As a parameter, field or element.</summary>
    internal Layout Value => value ?? Publish(ref value, LayOutValue());

    /// <summary>Of an array, the layout of one element.</summary>
    internal Layout Elements
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => elements ?? FindElements();
    }

    /// <summary>As an object on the heap, header included.</summary>
    internal Layout Contents => contents ?? Publish(ref contents, LayOutContents());

    Layout FindElements() => elements = Element.Value;

    // Layouts are compared by reference, so racing threads must agree on one.
    Layout Publish(ref Layout? place, Layout made)
    {
        made.TypeId = id;
        return Interlocked.CompareExchange(ref place, made, null) ?? made;
    }

    Layout LayOutValue() => Kind switch
    {
        HybTypeKind.Scalar => Layout.OfBytes(listed->Size),
        HybTypeKind.Struct => LayOutStruct(),
        HybTypeKind.Class when listed->Name.ToString().StartsWith("System.Type,", StringComparison.Ordinal) =>
            LayOutReference(StepKind.Type, sizeof(long)),
        HybTypeKind.Class or HybTypeKind.String => LayOutReference(StepKind.Object, sizeof(long)),
        HybTypeKind.Array => LayOutReference(StepKind.Array, listed->Size),
        HybTypeKind.Delegate => LayOutReference(StepKind.Delegate, sizeof(HybDelegate)),
        _ =>
            throw new NotSupportedException(
                $"a {listed->Name} can be passed to a kernel only as a parameter of its own"),
    };

    Layout LayOutReference(StepKind kind, int size) =>
        new(IntPtr.Size, size, [new Step(kind, 0, 0, size, this, Written: true)]);

    Layout LayOutStruct()
    {
        if (Type == typeof(void))
            throw new NotSupportedException("a GCHandle cannot cross between the host and a kernel; pass its target");
        // The launch fills it in: see HeldSpan.
        if (Kernel.IsSpan(Type)) return new Layout(listed->Size, listed->Size, []);

        List<Step> steps = FlattenFields(out int hostSize);
        if (Rank > 1)
        {
            Layout item = table[Fields[0].Type].Value;
            for (int index = 1; index < Rank; index++)
                Nest(steps, item, index * item.HostSize, index * item.DeviceSize, written: true);
        }

        var layout = new Layout(hostSize, listed->Size, [.. steps]);
        // A fixed buffer lists only its first element.
        if (layout.IsBlittable) return layout.AsBytes(spareSize: steps is [{ Members: null } only] ? only.Size : 1);

        // More room than padding explains is data that no field describes, as in Vector<T>.
        int hostEnd = 0;
        foreach (Step step in steps) hostEnd = Math.Max(hostEnd, step.Host + step.HostSize);
        if (hostSize != listed->Size && hostSize - hostEnd >= 16 && !Type.IsByRefLike)
            throw new NotSupportedException(
                $"{Type} has {hostSize} bytes in this process but {listed->Size} in kernels");
        return layout;
    }

    Layout LayOutContents()
    {
        if (Kind == HybTypeKind.Class && listed->Element == HybType.None)
        {
            return new Layout(0, Math.Max(listed->Size, HeaderSize), [.. FlattenFields(out _)])
            {
                CachedViews = FindCachedViews(),
                Source = TextObjects.FindSource(FindFields()),
            };
        }
        var steps = new List<Step>();
        // A class with an element is the box of an array, a delegate or a Type.
        Layout boxed = Kind == HybTypeKind.Class ? Element.Value : Value;
        Nest(steps, boxed, 0, HeaderSize, written: Kind != HybTypeKind.Class, Step.Boxed);
        return new Layout(0, HeaderSize + boxed.DeviceSize, [.. steps]);
    }

    // The Keys and Values of .NET's dictionaries, whose classes are nested in the dictionary's.
    CachedView[] FindCachedViews()
    {
        var views = new List<CachedView>();
        foreach (HybField listedField in Fields)
        {
            if (listedField.Written == 0) continue;
            FieldInfo field = table.FindField(listedField, BindingFlags.Instance);
            if (!field.FieldType.IsNested || field.DeclaringType!.Namespace?.StartsWith("System.Collections.",
                StringComparison.Ordinal) != true) continue;
            string? name = field.FieldType.Name switch
            {
                "KeyCollection" or "KeyList" => "Keys",
                "ValueCollection" or "ValueList" => "Values",
                _ => null,
            };
            if (name is not null && field.DeclaringType.GetProperty(name) is { } property)
                views.Add(new CachedView(ClrMemory.Measure(Type, [field])[0], property));
        }
        return [.. views];
    }

    FieldInfo[] FindFields()
    {
        var fields = new FieldInfo[Fields.Length];
        for (int index = 0; index < fields.Length; index++)
            fields[index] = table.FindField(Fields[index], BindingFlags.Instance);
        return fields;
    }

    List<Step> FlattenFields(out int hostSize)
    {
        FieldInfo[] fields = FindFields();
        int[] offsets = ClrMemory.Measure(Type, fields);
        hostSize = offsets[^1];

        var steps = new List<Step>();
        for (int index = 0; index < fields.Length; index++)
        {
            HybField field = Fields[index];
            bool written = Kind == HybTypeKind.Struct || field.Written != 0;
            if (IsResidentData(fields[index]))
                steps.Add(new Step(StepKind.ResidentData, offsets[index], field.Offset, sizeof(long), null, false));
            else
                Nest(steps, table[field.Type].Value, offsets[index], field.Offset, written,
                    Kind == HybTypeKind.Class ? fields[index].Name : null);
        }
        return steps;
    }

    static bool IsResidentData(FieldInfo field) =>
        field.FieldType.IsPointer && field.DeclaringType!.Assembly == typeof(DeviceType).Assembly;

    static void Nest(List<Step> steps, Layout inner, int host, int device, bool written, string? field = null)
    {
        foreach (Step step in inner.Steps)
        {
            Step moved = step with { Host = host + step.Host, Device = device + step.Device };
            steps.Add(moved with { Written = written, Field = field });
        }
    }
}
