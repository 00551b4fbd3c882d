using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A parameter of an inline kernel that a launch reads from the delegate's target, or the target itself.
/// </summary>
internal sealed unsafe class Capture
{
    /// <summary>Of a closure that the kernel takes as an object, for the variables that it assigns.</summary>
    internal const string ClosureName = "captured";

    // Measuring takes a stub, so all fields of a closure share one.
    static readonly ReflectionCache<Type, (FieldInfo[] Fields, int[] Offsets)> Closures = new();

    internal readonly KernelParameter Parameter;
    internal readonly string Name;

    readonly FieldInfo[] path;
    readonly int[] offsets;

    internal Capture(TypeTable types, in HybParameter listed, KernelParameter parameter)
    {
        (Parameter, Name) = (parameter, listed.Name.ToString());
        (path, offsets) = (new FieldInfo[listed.PathCount], new int[listed.PathCount]);
        for (int step = 0; step < path.Length; step++)
        {
            path[step] = types.FindField(listed.Path[step], BindingFlags.Instance);
            var (fields, all) = Closures.GetOrAdd(path[step].DeclaringType!, Measure);
            offsets[step] = all[Array.IndexOf(fields, path[step])];
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal ref byte Locate(ref object? target)
    {
        ref byte place = ref Unsafe.As<object?, byte>(ref target);
        foreach (int offset in offsets)
            place = ref Unsafe.Add(ref ClrMemory.Fields(ClrMemory.Slot(ref place)!), offset);
        return ref place;
    }

    /// <summary>A struct comes in a box.</summary>
    internal object? ValueIn(object? target)
    {
        foreach (FieldInfo field in path) target = field.GetValue(target);
        return target;
    }

    static (FieldInfo[], int[]) Measure(Type closure)
    {
        FieldInfo[] fields = closure.GetFields(Spelling.Declared & ~BindingFlags.Static);
        return (fields, ClrMemory.Measure(closure, fields));
    }
}
