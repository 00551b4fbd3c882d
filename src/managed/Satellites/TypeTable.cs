using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Reflection;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Maps between a manifest's types, fields and methods and the CLR's. Only what launches meet is resolved.
/// </summary>
internal sealed unsafe class TypeTable(HybManifest* manifest)
{
    readonly DeviceType?[] types = new DeviceType?[manifest->TypeCount];
    readonly ConcurrentDictionary<Type, DeviceType?> listed = new();
    readonly ConcurrentDictionary<Type, (int Id, Layout Contents)> objects = new();
    readonly ConcurrentDictionary<MethodInfo, int> delegateTargets = new();
    readonly ConcurrentDictionary<Type, int> numbers = new();

    // Their numbers follow the manifest's ids.
    readonly List<Type> unlisted = [];

    static readonly Layout HeaderOnly = new(0, DeviceType.HeaderSize, []);

    internal DeviceType this[int id]
    {
        get
        {
            if (types[id] is null)
                Interlocked.CompareExchange(ref types[id], new DeviceType(this, id, manifest->Types + id), null);
            return types[id]!;
        }
    }

    internal Type Resolve(string name) => Type.GetType(name, FindAssembly, null, throwOnError: true)!;

    /// <summary>
    /// Prefers what is loaded, which may have come from a path or a context that a load by name does not see.
    /// </summary>
    internal static Assembly FindAssembly(AssemblyName name)
    {
        foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
        {
            if (assembly.FullName!.StartsWith(name.Name + ",", StringComparison.Ordinal)) return assembly;
        }
        return Assembly.Load(name);
    }

    internal DeviceType? Find(Type type) =>
        listed.TryGetValue(type, out DeviceType? found) ? found : listed[type] = Search(type);

    /// <summary>What a System.Type is in a kernel: the type's id or, if it has none, a number of its own.</summary>
    internal int NumberType(Type type)
    {
        if (numbers.TryGetValue(type, out int number)) return number;
        if (Find(type) is { } found) return numbers[type] = found.Id;
        lock (unlisted)
        {
            if (numbers.TryGetValue(type, out number)) return number;
            unlisted.Add(type);
            return numbers[type] = types.Length + unlisted.Count - 1;
        }
    }

    /// <summary>Null for a number that stands for no type of the host's.</summary>
    internal Type? FindNumbered(long number)
    {
        if (number <= HybType.None) return null;
        // The manifest lists as void the classes that only kernels have.
        if (number < types.Length) return this[(int)number].Type is var type && type != typeof(void) ? type : null;
        lock (unlisted) return number - types.Length < unlisted.Count ? unlisted[(int)number - types.Length] : null;
    }

    DeviceType? Search(Type type)
    {
        Type stem = type;
        while (stem.HasElementType) stem = stem.GetElementType()!;
        if ((stem.IsGenericType ? stem.GetGenericTypeDefinition() : stem).FullName is not { } prefix) return null;
        for (int id = HybType.None + 1; id < types.Length; id++)
        {
            HybType* candidate = manifest->Types + id;
            if (IsArrayBox(candidate) || (candidate->Kind == HybTypeKind.Array) != type.IsArray) continue;
            string name = candidate->Name.ToString();
            bool sameStem = name.StartsWith(prefix, StringComparison.Ordinal)
                && name.AsSpan(prefix.Length) is [] or [',' or '[', ..];
            if (sameStem && this[id].Type == type) return this[id];
        }
        return null;
    }

    static bool IsArrayBox(HybType* type) => type->Kind == HybTypeKind.Class && type->Element != HybType.None;

    /// <summary>The class in which an array travels as an object, if kernels can get such an array back out.</summary>
    internal DeviceType? FindBox(Type array)
    {
        if (Find(array) is not { } inner) return null;
        for (int id = HybType.None + 1; id < types.Length; id++)
        {
            if (IsArrayBox(manifest->Types + id) && manifest->Types[id].Element == inner.Id) return this[id];
        }
        return null;
    }

    /// <summary>Whether .NET takes this array for one that has a box, as it takes enums for their integers.</summary>
    internal bool HasBoxedTwin(Array array)
    {
        Type element = array.GetType().GetElementType()!;
        for (int id = HybType.None + 1; (element.IsEnum || element.IsPrimitive) && id < types.Length; id++)
        {
            if (!IsArrayBox(manifest->Types + id) || this[id].Element.Element.Kind != HybTypeKind.Scalar) continue;
            if (this[id].Element.Type.IsInstanceOfType(array)) return true;
        }
        return false;
    }

    /// <summary>The id that an object of this class carries, and the fields that travel.</summary>
    internal (int Id, Layout Contents) DescribeObject(Type type)
    {
        if (objects.TryGetValue(type, out var known)) return known;
        for (Type? ancestor = type; ancestor is not null; ancestor = ancestor.BaseType)
        {
            if (Find(ancestor) is { HasObjectLayout: true } found)
                return objects[type] = (ancestor == type ? found.Id : HybType.Unknown, found.Contents);
        }
        return objects[type] = (HybType.Unknown, HeaderOnly);
    }

    internal FieldInfo FindField(in HybField field, BindingFlags storage)
    {
        Type owner = this[field.DeclaringType].Type;
        BindingFlags flags = storage | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        return owner.GetField(field.Name.ToString(), flags)
            ?? throw new NotSupportedException(
                $"kernels expect a field '{field.Name}' in {owner}, which has none; build with the .NET version that " +
                "runs the program");
    }

    internal bool IsSame(in HybMethod listedMethod, MethodInfo method)
    {
        if (listedMethod.Token != method.MetadataToken || this[listedMethod.DeclaringType].Type != method.DeclaringType)
            return false;
        Type[] arguments = method.GetGenericArguments();
        for (int index = 0; index < listedMethod.TypeArgumentCount; index++)
        {
            if (this[listedMethod.TypeArguments[index]].Type != arguments[index]) return false;
        }
        return true;
    }

    /// <summary>A generic method comes back as its definition.</summary>
    internal MethodInfo FindDefinition(in HybMethod method)
    {
        Type owner = this[method.DeclaringType].Type;
        return (MethodInfo)owner.GetMemberWithSameMetadataDefinitionAs(owner.Module.ResolveMethod(method.Token)!);
    }

    internal MethodInfo FindMethod(in HybMethod method)
    {
        var arguments = new Type[method.TypeArgumentCount];
        for (int index = 0; index < arguments.Length; index++)
            arguments[index] = this[method.TypeArguments[index]].Type;
        MethodInfo definition = FindDefinition(method);
        return arguments.Length == 0 ? definition : definition.MakeGenericMethod(arguments);
    }

    /// <summary>The value of HybDelegate.method, or 0 if kernels cannot call the method.</summary>
    internal int NumberDelegateTarget(MethodInfo method)
    {
        if (delegateTargets.TryGetValue(method, out int number)) return number;
        number = manifest->DelegateTargetCount;
        while (number > 0 && !IsSame(manifest->DelegateTargets[number - 1], method)) number--;
        return delegateTargets[method] = number;
    }

    /// <summary>Null also for a target that exists only in kernels, such as a choice among overrides.</summary>
    internal MethodInfo? FindDelegateTarget(int number) =>
        number < 1 || number > manifest->DelegateTargetCount || manifest->DelegateTargets[number - 1].Token == 0
            ? null
            : FindMethod(manifest->DelegateTargets[number - 1]);
}
