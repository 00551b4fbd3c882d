using System;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What one method of <see cref="Type"/> gives for each type, by the number that it has in kernels.</summary>
internal sealed class TypeAnswers
{
    /// <summary>The name of the static that holds the table goes on with that of the method.</summary>
    internal const string Prefix = ".Type.";

    readonly TypeTable types;
    readonly MethodInfo method;
    readonly Layout layout;
    readonly int offset;
    readonly StaticAddress address;
    readonly object gate = new();
    Array table;

    internal TypeAnswers(TypeTable types, string name, Layout layout, int offset)
    {
        (this.types, this.offset, address) = (types, offset, Refresh);
        this.layout = new Layout(layout.HostSize, layout.DeviceSize, [layout.Steps[0] with { Written = false }]);
        method = typeof(Type).GetMethod(name[Prefix.Length..])!;
        table = Array.CreateInstance(method.ReturnType, 0);
    }

    internal void AddTo(Graph graph, int statics)
    {
        graph.Origin = "the descriptions of types";
        graph.AddStatic(address, layout, statics + offset, Direction.None);
    }

    ref byte Refresh()
    {
        lock (gate)
        {
            if (types.NumberEnd is var count && count > table.Length)
            {
                var longer = Array.CreateInstance(method.ReturnType, count);
                table.CopyTo(longer, 0);
                for (int number = table.Length; number < count; number++) longer.SetValue(Ask(number), number);
                table = longer;
            }
        }
        return ref Unsafe.As<Array, byte>(ref table);
    }

    object? Ask(int number)
    {
        try
        {
            // The classes that only kernels have are listed as void.
            Type type = types.FindNumbered(number) ?? typeof(void);
            return method.IsStatic ? method.Invoke(null, [number == 0 ? null : type]) : method.Invoke(type, null);
        }
        catch (TypeLoadException)
        {
            // Another version of .NET or of a package may lack a type that only other kernels use.
            return null;
        }
    }
}
