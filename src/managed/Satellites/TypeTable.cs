using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Maps between a manifest's types, fields and methods and the CLR's. Only what launches meet is resolved.
/// </summary>
internal sealed unsafe class TypeTable(HybManifest* manifest, RunningAssemblies assemblies, StaleCheck staleCheck)
{
    readonly DeviceType?[] types = new DeviceType?[manifest->TypeCount];
    readonly MadeClass?[] madeClasses = new MadeClass?[manifest->TypeCount];
    readonly MethodInfo?[] targetMethods = new MethodInfo?[manifest->DelegateTargetCount];
    readonly ReflectionCache<Type, DeviceType?> listed = new();
    readonly ReflectionCache<Type, (int Id, Layout Contents)> objects = new();
    readonly ReflectionCache<MethodInfo, int> delegateTargets = new();
    readonly ReflectionCache<Type, int> numbers = new();

    // Their numbers follow the manifest's ids.
    readonly List<WeakReference> unlisted = [];

    static readonly Layout HeaderOnly = new(0, DeviceType.HeaderSize, []);

    internal DeviceType this[int id]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => types[id] ?? Describe(id);
    }

    DeviceType Describe(int id) =>
        Interlocked.CompareExchange(ref types[id], new DeviceType(this, id, manifest->Types + id), null) ?? types[id]!;

    /// <summary>A class that Hot Reload added, and of which a launch was given an object.</summary>
    internal Type? AddedClass { get; private set; }

    /// <summary>Null for an id that the manifest does not list.</summary>
    internal MadeClass? FindMadeClass(int id) => id > HybType.None && id < madeClasses.Length
        ? madeClasses[id] ??= new MadeClass(this, id, manifest->Types + id)
        : null;

    internal Type Resolve(string name) => assemblies.FindType(name);

    /// <summary>Null unless the satellite can be unloaded. Then only this list keeps its layouts alive.</summary>
    internal List<Layout>? OwnLayouts { get; } = assemblies.Home.IsCollectible ? [] : null;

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
            unlisted.Add(new(type));
            return numbers[type] = types.Length + unlisted.Count - 1;
        }
    }

    /// <summary>Above all numbers that types have so far.</summary>
    internal int NumberEnd
    {
        get
        {
            lock (unlisted) return types.Length + unlisted.Count;
        }
    }

    /// <summary>Null for a number that stands for no type of the host's.</summary>
    internal Type? FindNumbered(long number)
    {
        if (number <= HybType.None) return null;
        if (number < types.Length && IsBox(manifest->Types + number)) number = manifest->Types[number].Element;
        // The manifest lists as void the classes that only kernels have.
        if (number < types.Length) return this[(int)number].Type is var type && type != typeof(void) ? type : null;
        lock (unlisted)
            return number - types.Length < unlisted.Count ? (Type?)unlisted[(int)number - types.Length].Target : null;
    }

    /// <summary>The class of the objects that carry this id, if it is that of an unknown class.</summary>
    internal Type? FindUnknown(long id) => FindNumbered(HybType.Unknown - id);

    int NumberUnknown(Type type) => HybType.Unknown - NumberType(type);

    DeviceType? Search(Type type)
    {
        Type stem = type;
        while (stem.HasElementType) stem = stem.GetElementType()!;
        if ((stem.IsGenericType ? stem.GetGenericTypeDefinition() : stem).FullName is not { } prefix) return null;
        for (int id = HybType.None + 1; id < types.Length; id++)
        {
            HybType* candidate = manifest->Types + id;
            if (IsBox(candidate) || (candidate->Kind == HybTypeKind.Array) != type.IsArray) continue;
            string name = candidate->Name.ToString();
            bool sameStem = name.StartsWith(prefix, StringComparison.Ordinal)
                && name.AsSpan(prefix.Length) is [] or [',' or '[', ..];
            if (sameStem && Is(id, type)) return this[id];
        }
        return null;
    }

    // Another version of .NET or of a package may lack a type that only other kernels use.
    bool Is(int id, Type? type)
    {
        try
        {
            return this[id].Type == type;
        }
        catch (TypeLoadException)
        {
            return false;
        }
    }

    static bool IsBox(HybType* type) => type->Kind == HybTypeKind.Class && type->Element != HybType.None;

    /// <summary>
    /// The class in which an array, a delegate or a Type travels as an object, if kernels can get it back out.
    /// </summary>
    internal DeviceType? FindBox(object value)
    {
        if (Find(value is Type ? typeof(Type) : value.GetType()) is not { } inner) return null;
        for (int id = HybType.None + 1; id < types.Length; id++)
        {
            if (IsBox(manifest->Types + id) && manifest->Types[id].Element == inner.Id) return this[id];
        }
        return null;
    }

    /// <summary>Whether .NET takes this array for one that has a box, as it takes enums for their integers.</summary>
    internal bool HasBoxedTwin(Array array)
    {
        Type element = array.GetType().GetElementType()!;
        for (int id = HybType.None + 1; (element.IsEnum || element.IsPrimitive) && id < types.Length; id++)
        {
            if (!IsBox(manifest->Types + id)
                || this[id].Element is not { Kind: HybTypeKind.Array, Element.Kind: HybTypeKind.Scalar }) continue;
            if (this[id].Element.Type.IsInstanceOfType(array)) return true;
        }
        return false;
    }

    /// <summary>The id that an object of this class carries, and the fields that travel.</summary>
    internal (int Id, Layout Contents) DescribeObject(Type type)
    {
        if (objects.TryGetValue(type, out var known)) return known;
        if (HotReload.HasAdded(type)) AddedClass = type;
        for (Type? ancestor = type; ancestor is not null; ancestor = ancestor.BaseType)
        {
            if (Find(ancestor) is { HasObjectLayout: true } found)
                return objects[type] = (ancestor == type ? found.Id : NumberUnknown(type), found.Contents);
        }
        return objects[type] = (NumberUnknown(type), HeaderOnly);
    }

    internal FieldInfo FindField(in HybField field, BindingFlags storage)
    {
        Type owner = this[field.DeclaringType].Type;
        BindingFlags flags = storage | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        FieldInfo? found = owner.GetField(field.Name.ToString(), flags);
        if (found is not null && (!assemblies.Differs(owner.Assembly) || IsAsListed(found, field))) return found;
        throw new NotSupportedException(
            $"the satellite is stale, since {owner} has other fields than when it was translated; build again " +
            $"with the {owner.Assembly.GetName().Name} that runs the program");
    }

    bool IsAsListed(FieldInfo field, in HybField listedField)
    {
        DeviceType owner = this[listedField.DeclaringType];
        bool isPartOfValue = !field.IsStatic && owner.Kind == HybTypeKind.Struct;
        BindingFlags ofValue = Spelling.Declared & ~BindingFlags.Static;
        if (isPartOfValue && owner.Type.GetFields(ofValue).Length != owner.Fields.Length) return false;
        // A function pointer is listed as void*, and a class that kernels replace as void.
        return manifest->Types[listedField.Type].Name.ToString().Contains("System.Void", StringComparison.Ordinal)
            || Is(listedField.Type, field.FieldType);
    }

    internal bool IsSame(in HybMethod listedMethod, MethodInfo method)
    {
        if (listedMethod.Name.ToString() != method.Name || !Is(listedMethod.DeclaringType, method.DeclaringType)
            || FindDefinitions(listedMethod) is not [var only] || !only.HasSameMetadataDefinitionAs(method))
            return false;
        Type[] arguments = method.GetGenericArguments();
        for (int index = 0; index < listedMethod.TypeArgumentCount; index++)
        {
            if (!Is(listedMethod.TypeArguments[index], arguments[index])) return false;
        }
        return true;
    }

    /// <summary>A generic method comes back as its definition.</summary>
    internal MethodInfo FindDefinition(in HybMethod method) => FindDefinitions(method) is [var only]
        ? only
        : throw new ApplicationException(
            $"The satellite is stale: {this[method.DeclaringType].Type} has no method {method.Name}, or several, " +
            $"with the signature {method.Signature}. Build again.");

    // Overloads are spelt alike only if their parameters' classes have one name in two assemblies.
    List<MethodInfo> FindDefinitions(in HybMethod method)
    {
        var found = new List<MethodInfo>();
        Type owner = this[method.DeclaringType].Type;
        string name = method.Name.ToString();
        foreach (MethodInfo candidate in owner.GetMethods(Spelling.Declared))
        {
            if (candidate.Name == name && Spelling.SignatureOf(candidate) == method.Signature.ToString())
                found.Add(candidate);
        }
        return found;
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
        if (!delegateTargets.TryGetValue(method, out int number))
        {
            number = manifest->DelegateTargetCount;
            while (number > 0 && (ChoosesOverride(number) || !IsSame(manifest->DelegateTargets[number - 1], method)))
                number--;
            delegateTargets[method] = number;
        }
        if (number == 0) HotReload.RefuseIfAdded(method);
        else staleCheck.RequireDelegateTarget(number - 1);
        return number;
    }

    /// <summary>Null also for a target that exists only in kernels.</summary>
    internal MethodInfo? FindDelegateTarget(int number) =>
        number < 1 || number > manifest->DelegateTargetCount || manifest->DelegateTargets[number - 1].Name.IsNull
            ? null
            : targetMethods[number - 1] ??= FindMethod(manifest->DelegateTargets[number - 1]);

    /// <summary>Whether the target is a virtual call of its method.</summary>
    internal bool ChoosesOverride(int number) => manifest->DelegateTargets[number - 1].ChoosesOverride != 0;
}
