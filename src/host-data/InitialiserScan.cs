using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.HostData;

/// <summary>
/// Reads all of the user's IL that a class's initialiser may run, before any of it does. Limits: a call counts even on
/// a path that is never taken, and .NET's own methods are known by their names.
/// </summary>
sealed class InitialiserScan
{
    // Generics can make the instances endless, and they all make the same calls.
    const int MostInstances = 64;

    // By the start of a member's full name. The longest that matches decides.
    static readonly (string? Dependence, string Names)[] Table =
    [
        ("prints or reads the console", "System.Console. System.Diagnostics.Trace"),
        ("depends on a file or the network", "System.IO. System.Net. System.Resources. System.Data."),
        ("depends on the clock", "System.DateTime.get_Now System.DateTime.get_UtcNow System.DateTime.get_Today " +
            "System.DateTimeOffset.get_Now System.DateTimeOffset.get_UtcNow System.TimeProvider. " +
            "System.Diagnostics.Stopwatch. System.Environment.get_TickCount System.Threading.Timer System.Timers."),
        ("should differ at each run", "System.Random..ctor() System.Random.get_Shared System.Guid.NewGuid " +
            "System.Guid.CreateVersion7 System.Security.Cryptography.R System.Security.Cryptography.EC " +
            "Hybridizer.Runtime.CUDAImports.KernelEnvironment."),
        ("depends on the machine or the process", "System.Environment. System.AppContext. System.AppDomain. " +
            "System.OperatingSystem. System.TimeZoneInfo. System.DateTime.ToLocalTime System.DateTime.ToUniversalTime " +
            "System.DateTimeOffset.ToLocalTime System.DateTimeOffset.get_LocalDateTime System.GC.Get " +
            "System.Diagnostics. Microsoft.Win32. System.Runtime.InteropServices.RuntimeInformation. " +
            "System.Runtime.Intrinsics.X86. System.Runtime.Intrinsics.Arm. System.Numerics.Vector`1.get_Count " +
            "System.Numerics.Vector.get_IsHardwareAccelerated System.Runtime.Intrinsics.Vector128.get_IsHardware " +
            "System.Runtime.Intrinsics.Vector256.get_IsHardware System.Runtime.Intrinsics.Vector512.get_IsHardware " +
            "Hybridizer.Runtime.CUDAImports.cuda. Hybridizer.Runtime.CUDAImports.HybRunner"),
        ("gives an address that lasts only for the build", "System.Runtime.InteropServices.Marshal. " +
            "System.Runtime.InteropServices.Native System.Runtime.InteropServices.GCHandle. " +
            "System.Runtime.CompilerServices.Unsafe.AsPointer System.Memory`1.Pin System.ReadOnlyMemory`1.Pin"),
        ("runs code that the build cannot see", "System.Reflection.MethodBase.Invoke System.Reflection.Emit. " +
            "System.Reflection.ConstructorInfo.Invoke System.Reflection.PropertyInfo.GetValue " +
            "System.Reflection.MethodInfo.CreateDelegate System.Delegate.CreateDelegate System.Reflection.Assembly. " +
            "System.Activator.CreateInstance System.Runtime.Loader. Microsoft.CSharp."),
        (null, "System.IO.MemoryStream. System.IO.Stream. System.IO.Binary System.IO.String System.IO.Text " +
            "System.IO.Compression.Deflate System.IO.Compression.GZip System.IO.Compression.ZLib " +
            "System.IO.Compression.Brotli System.IO.InvalidDataException. System.Diagnostics.Debug.Assert " +
            "System.Diagnostics.UnreachableException. System.Environment.get_NewLine " +
            "System.Environment.get_CurrentManagedThreadId System.Runtime.InteropServices.Marshal.SizeOf " +
            "System.Activator.CreateInstance<>"),
    ];

    static readonly (string Start, string? Dependence)[] Rows = [.. Table
        .SelectMany(row => row.Names.Split(' ').Select(start => (start, row.Dependence)))
        .OrderByDescending(row => row.start.Length)];

    static readonly Dictionary<Module, MethodInfo[]> ModuleInitialisers = [];

    readonly HashSet<(MethodBase, Type)> seen = [];
    readonly Dictionary<(Module, int), int> instances = [];
    readonly Queue<(MethodBase Method, Type Initialised)> waiting = [];

    internal InitialiserScan(Type type)
    {
        AddClass(type);
        while (Objection is null && waiting.TryDequeue(out var next)) Read(next.Method, next.Initialised);
    }

    /// <summary>Why it must not run at build time, with the line.</summary>
    internal string? Objection { get; private set; }

    /// <summary>The user's statics that some initialiser uses outside their own class's, each with one such place.</summary>
    internal Dictionary<FieldInfo, (MethodBase Method, int Offset)> Borrowed { get; } = [];

    void Add(MethodBase? method, Type initialised)
    {
        if (method is null || !Origins.IsUsers(method.DeclaringType) || !seen.Add((method, initialised))) return;
        var definition = (method.Module, method.MetadataToken);
        if ((instances[definition] = instances.GetValueOrDefault(definition) + 1) <= MostInstances)
            waiting.Enqueue((method, initialised));
    }

    void AddClass(Type type)
    {
        if (!Origins.IsUsers(type)) return;
        Add(type.TypeInitializer, type);
        if (!ModuleInitialisers.TryGetValue(type.Module, out MethodInfo[]? methods))
            ModuleInitialisers[type.Module] = methods = FindModuleInitialisers(type.Module);
        foreach (MethodInfo method in methods) Add(method, method.DeclaringType!);
    }

    static MethodInfo[] FindModuleInitialisers(Module module)
    {
        Type?[] types;
        try
        {
            types = module.GetTypes();
        }
        catch (ReflectionTypeLoadException partly)
        {
            types = partly.Types;
        }
        return [.. types.SelectMany(type => type?.GetMethods(Spelling.Declared & ~BindingFlags.Instance) ?? [])
            .Where(method => method.IsDefined(typeof(ModuleInitializerAttribute)))];
    }

    // Whoever has an object may call its virtual methods, and generic code also its static ones and new().
    void AddObject(Type? type, Type initialised, bool isTypeArgument = false)
    {
        if (isTypeArgument) Add(type!.GetConstructor(Type.EmptyTypes), initialised);
        for (Type? owner = type; owner is not null && Origins.IsUsers(owner); owner = owner.BaseType)
        {
            foreach (MethodInfo method in owner.GetMethods(Spelling.Declared).Where(each => each.IsVirtual))
                Add(method, initialised);
        }
        foreach (Type contract in type is { IsInterface: false } && Origins.IsUsers(type) ? type.GetInterfaces() : [])
        {
            if (type!.IsGenericParameter || type.IsArray) break;
            foreach (MethodInfo? method in type.GetInterfaceMap(contract).TargetMethods) Add(method, initialised);
        }
    }

    void Read(MethodBase method, Type initialised)
    {
        if (MethodCode.Of(method) is not { } code) return;
        int offset = 0;
        foreach (IlInstruction instruction in code.All())
        {
            MemberInfo? member = instruction.HasMember ? code.MemberOf(instruction) : null;
            if (member is FieldInfo { IsStatic: true } field && Origins.IsUsers(field.DeclaringType))
            {
                AddClass(field.DeclaringType!);
                if (field.DeclaringType != initialised) Borrowed.TryAdd(field, (method, offset));
            }
            if (member is Type boxed && instruction.Code == OpCodes.Box) AddObject(boxed, initialised);
            if (member is MethodBase callee && FindDependence(callee) is { } dependence)
            {
                Objection = $"{dependence}, by {callee.DeclaringType}.{callee.Name} at {Origins.LineOf(method, offset)}";
                return;
            }
            if (member is MethodBase called) AddCall(called, instruction.Code == OpCodes.Newobj, initialised);
            offset = instruction.Next;
        }
    }

    void AddCall(MethodBase callee, bool makesObject, Type initialised)
    {
        if (callee.DeclaringType is not { } owner) return;
        if (!owner.Attributes.HasFlag(TypeAttributes.BeforeFieldInit)) AddClass(owner);
        Add(callee, initialised);
        if (makesObject) AddObject(owner, initialised);
        foreach (Type argument in owner.GetGenericArguments().Concat(callee.IsGenericMethod ? callee.GetGenericArguments() : []))
            AddObject(argument, initialised, isTypeArgument: !argument.IsGenericParameter);
    }

    static string? FindDependence(MethodBase callee)
    {
        Type? owner = callee.DeclaringType;
        if (Origins.IsUsers(owner))
            return callee.Attributes.HasFlag(MethodAttributes.PinvokeImpl) ? "calls a native library" : null;
        string name = $"{owner?.Namespace}.{(owner?.DeclaringType ?? owner)?.Name}.{callee.Name}" +
            (callee.IsGenericMethod ? "<>" : callee.GetParameters().Length == 0 ? "()" : "");
        return Array.Find(Rows, row => name.StartsWith(row.Start, StringComparison.Ordinal)).Dependence;
    }
}
