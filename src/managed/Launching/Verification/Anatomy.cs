using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A number, a pointer or a reference inside a value or an object.</summary>
/// <param name="Path">From there, as C# writes it: <c>.Position.X</c>.</param>
/// <param name="Field">The name in metadata of the outermost field on that path.</param>
/// <param name="Type">As declared.</param>
/// <param name="Offset">In the CLR's layout.</param>
/// <param name="Size">In bytes.</param>
internal sealed record Leaf(string Path, string? Field, Type Type, int Offset, int Size)
{
    internal bool IsPointer { get; } = Type.IsPointer || Type.IsFunctionPointer;

    internal bool IsReference { get; } = !Type.IsValueType && !Type.IsPointer && !Type.IsFunctionPointer;
}

/// <summary>The leaves of a value or an object, without the padding between them.</summary>
internal sealed class Anatomy
{
    const BindingFlags OwnFields =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    // Under the verifier's gate.
    static readonly Dictionary<(Type, TypeTable?), Anatomy> Known = [];

    Anatomy(int size, List<Leaf> leaves) =>
        (Size, Leaves, References) = (size, [.. leaves], [.. leaves.FindAll(leaf => leaf.IsReference)]);

    internal int Size { get; }

    internal Leaf[] Leaves { get; }

    internal Leaf[] References { get; }

    internal static Anatomy OfValue(Type type) =>
        Known.TryGetValue((type, null), out Anatomy? known) ? known : Known[(type, null)] = DissectValue(type);

    /// <summary>Only the fields that kernels use: the others may lead anywhere in the program.</summary>
    internal static Anatomy OfObject(Type type, TypeTable types)
    {
        if (type.IsValueType) return OfValue(type);
        if (Known.TryGetValue((type, types), out Anatomy? known)) return known;
        Step[] steps = types.DescribeObject(type).Contents.Steps;
        List<Leaf> leaves = steps.Length == 0 ? [] : Dissect(type, out _);
        leaves.RemoveAll(leaf => !Array.Exists(steps, step =>
            step.Kind != StepKind.ResidentData && leaf.Offset >= step.Host && leaf.Offset < step.Host + step.HostSize));
        int size = 0;
        foreach (Leaf leaf in leaves) size = Math.Max(size, leaf.Offset + leaf.Size);
        return Known[(type, types)] = new Anatomy(size, leaves);
    }

    /// <summary>Fields for properties and primary constructors have the name in angle brackets.</summary>
    internal static string SourceName(FieldInfo field) =>
        field.Name.IndexOf('>') is > 1 and int end ? field.Name[1..end] : field.Name;

    static Anatomy DissectValue(Type type)
    {
        int size = type.IsValueType ? ClrMemory.Measure(type, [])[0] : IntPtr.Size;
        // Its elements are a root of their own.
        if (Kernel.IsSpan(type)) return new Anatomy(size, []);
        if (!type.IsValueType || type.IsPrimitive || type.IsEnum || type == typeof(decimal) || type == typeof(Half)
            || type == typeof(half) || type == typeof(BFloat16))
            return new Anatomy(size, [new Leaf("", null, type, 0, size)]);
        List<Leaf> leaves = Dissect(type, out FieldInfo[] fields);
        if (!type.IsDefined(typeof(InlineArrayAttribute)) && !type.IsDefined(typeof(UnsafeValueTypeAttribute)))
            return new Anatomy(size, leaves);

        // An inline array or a fixed buffer declares only its first element.
        Anatomy element = OfValue(fields[0].FieldType);
        leaves.Clear();
        for (int index = 0; index < size / element.Size; index++)
            Nest(leaves, element, $"[{index}]", null, index * element.Size);
        return new Anatomy(size, leaves);
    }

    static List<Leaf> Dissect(Type type, out FieldInfo[] fields)
    {
        fields = [];
        for (Type? owner = type; owner is not null; owner = owner.BaseType)
        {
            // No kernel uses the fields of a class that was made at run time, and no stub can name them.
            if (!owner.Assembly.IsDynamic) fields = [.. owner.GetFields(OwnFields), .. fields];
        }
        int[] offsets = ClrMemory.Measure(type, fields);
        var leaves = new List<Leaf>();
        for (int index = 0; index < fields.Length; index++)
        {
            FieldInfo field = fields[index];
            Nest(leaves, OfValue(field.FieldType), $".{SourceName(field)}", field.Name, offsets[index]);
        }
        return leaves;
    }

    static void Nest(List<Leaf> leaves, Anatomy inner, string path, string? field, int offset)
    {
        foreach (Leaf leaf in inner.Leaves)
            leaves.Add(leaf with { Path = path + leaf.Path, Field = field, Offset = offset + leaf.Offset });
    }
}
