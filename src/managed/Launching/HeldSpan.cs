using System;
using System.Collections.Generic;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A span inside a ref struct that an entry point takes. It is passed as one more parameter, after the declared ones.
/// </summary>
/// <param name="Parameter">The position of the ref struct.</param>
/// <param name="Path">The fields that lead from there to the span.</param>
internal sealed record HeldSpan(int Parameter, FieldInfo[] Path)
{
    internal Type Type => Path[^1].FieldType;

    internal static List<HeldSpan> AllOf(MethodInfo method)
    {
        List<HeldSpan> found = [];
        foreach (ParameterInfo parameter in method.GetParameters())
        {
            if (!Kernel.IsSpan(parameter.ParameterType))
                Search(new(parameter.Position, []), parameter.ParameterType, found);
        }
        return found;
    }

    internal static bool IsOrHoldsSpan(Type type)
    {
        List<HeldSpan> found = [];
        Search(new(0, []), type, found);
        return found.Count > 0;
    }

    /// <summary>The span's type and offset in the arguments of a kernel.</summary>
    internal (DeviceType Type, int Offset) Locate(TypeTable types, in HybParameter parameter)
    {
        var (type, offset) = (types[parameter.Type], parameter.Offset);
        foreach (FieldInfo step in Path)
        {
            HybField field = Array.Find(type.Fields.ToArray(), each => each.Name.ToString() == step.Name);
            (type, offset) = (types[field.Type], offset + field.Offset);
        }
        return (type, offset);
    }

    static void Search(HeldSpan place, Type type, List<HeldSpan> found)
    {
        if (Kernel.IsSpan(type)) found.Add(place);
        else if (type.IsByRefLike)
        {
            foreach (FieldInfo field in type.GetFields(Spelling.Declared & ~BindingFlags.Static))
                Search(place with { Path = [.. place.Path, field] }, field.FieldType, found);
        }
    }
}
