using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A parameter of an entry point, ready to be marshalled.</summary>
/// <param name="Origin">What messages call it.</param>
/// <param name="Type">Its type.</param>
/// <param name="Layout">Of its value; for a span or a ref, of one element.</param>
/// <param name="Offset">In the block of arguments.</param>
/// <param name="Direction">For all that it reaches.</param>
internal sealed record KernelParameter(string Origin, DeviceType Type, Layout Layout, int Offset, Direction Direction)
{
    Layout? element;

    /// <summary>A span or a ref.</summary>
    internal bool IsView { get; init; }

    /// <summary>A read-only span or ref that the kernel may write all the same. It may be a literal's memory.</summary>
    internal bool MayBeWriteProtected { get; init; }

    /// <summary>A captured <c>this</c>.</summary>
    internal bool IsThis { get; init; }

    /// <summary>The ref through which the kernel stores its result.</summary>
    internal bool IsResult { get; init; }

    /// <summary>If it is the delegate of an inline kernel, what the kernel takes in its place.</summary>
    internal Capture[]? Captures { get; init; }

    /// <summary>Of an array, a span or a ref.</summary>
    internal Layout Element
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => element ?? FindElement();
    }

    Layout FindElement() => element = Type.Kind == HybTypeKind.Array ? Type.Element.Value : Layout;
}

/// <summary>A static field that an entry point uses.</summary>
internal sealed record KernelStatic(string Origin, StaticAddress Address, Layout Layout, int Offset,
    Direction Direction, bool IsReadOnly, Type Owner, int Index);

/// <summary>What a kernel adds to the id of a method to get its address on the host, and where it finds that.</summary>
internal sealed record KernelFunctionPointer(int Offset, long Difference);

/// <summary>An entry point of one satellite, with all that can be worked out ahead of its launches.</summary>
internal sealed unsafe class Kernel
{
    const string PointerPrefix = ".method";

    /// <summary>Set if it has no satellite. Then it has only a name and room for its parameters.</summary>
    internal readonly DotNetKernel? InDotNet;

    internal readonly Satellite Satellite;
    internal readonly int Index;
    internal readonly string Name;
    internal readonly KernelMethod Method;

    /// <summary>The size of the arguments, padded so that what follows them in an image stays aligned.</summary>
    internal readonly int ArgumentsEnd;

    internal readonly KernelParameter? This;

    /// <summary>The declared ones, then the spans that those hold, and then a ref for the result.</summary>
    internal readonly KernelParameter[] Parameters;

    internal readonly KernelStatic[] Statics;

    internal readonly KernelFunctionPointer[] FunctionPointers;
    internal readonly TypeAnswers[] TypeTables;
    internal readonly StaticConstructors Constructors;
    internal readonly FollowedPointers? FollowedPointers;

    /// <summary>Whether it has a result that the runtime brings back by itself, without a buffer.</summary>
    internal readonly bool HasPlainResult;

    /// <summary>Whether it reads the block of statics.</summary>
    internal readonly bool UsesStatics;

    /// <summary>Null unless it runs on a GPU and uses statics, all of them readonly.</summary>
    internal readonly ResidentStatics? ResidentStatics;

    /// <summary>
    /// Whether a launch on resident arrays needs nothing but its arguments, and leaves no text or object.
    /// </summary>
    internal readonly bool CanBeDirect;

    /// <summary>Whether it may leave objects that it makes in the host's, as a list does when it grows.</summary>
    internal readonly bool Allocates;

    internal readonly KernelUses Uses;

    /// <summary>Whether it may reach the host's own memory through a pointer.</summary>
    internal readonly bool FollowsPointersOnHost;

    /// <summary>The one for a launch with a token, once there has been such a launch.</summary>
    internal Kernel? Stoppable;

    /// <summary>Whether its last launch had a large graph.</summary>
    internal bool WasLarge;

    /// <summary>
    /// Whether it is a plug-in's. A thread would keep that loaded, so it has its own launch to reuse.
    /// </summary>
    internal readonly bool IsCollectible;
    internal Launch? IdleLaunch;

    // A launch that did not wait may still use any of them, so none is dropped.
    BareObject[] bareObjects = [];
    readonly object bareGate = new();

    volatile bool areConstructorsDone;

    sealed record BareObject(Type Type, ResidentMemory? Header);

    Kernel(Satellite satellite, int index, KernelMethod method)
    {
        satellite.RequireCurrent(index);
        HybEntryPoint* entry = satellite.Manifest->EntryPoints + index;
        (Satellite, Index, Name, Method) = (satellite, index, entry->Name.ToString(), method);
        IsCollectible = satellite.Home.IsCollectible || Lifetime.IsCollectible;
        ArgumentsEnd = (entry->ArgumentsSize + 63) & ~63;

        var listed = new ReadOnlySpan<HybParameter>(entry->Parameters, entry->ParameterCount - entry->HasResult);
        // The object of a lambda that captures nothing is left out.
        bool hasThis = method.Driver is null && listed.Length > method.Code.GetParameters().Length;
        if (hasThis) This = Describe(listed[0], "'this'", isSpan: false);
        List<KernelParameter> parameters = method.Driver is { } driver
            ? DescribeInline(listed, boundCount: driver.GetParameters().Length - 1)
            : DescribeDeclared(listed[(hasThis ? 1 : 0)..], method.Code);
        bool writesViewOfReferences = parameters.Exists(parameter =>
            parameter.IsView && parameter.Layout.HasReferences && parameter.Direction.Has(Direction.Written));
        if (method.HasResult)
        {
            KernelParameter result = Describe(entry->Parameters[listed.Length], "the result", isSpan: false);
            parameters.Add(result with { IsResult = true });
            HasPlainResult = result.Layout is { IsBlittable: true, DeviceSize: <= HybLaunch.MostHostResultBytes };
        }
        Parameters = [.. parameters];

        List<KernelStatic> statics = [];
        List<KernelFunctionPointer> pointers = [];
        List<TypeAnswers> answers = [];
        List<CheckedClass> classes = [];
        List<Type> ahead = [];
        foreach (HybStaticUse use in new ReadOnlySpan<HybStaticUse>(entry->Statics, entry->StaticCount))
        {
            HybField field = satellite.Manifest->Statics[use.Field];
            string name = field.Name.ToString();
            var constructor = (ConstructorUse)use.Access;
            if (name.StartsWith(PointerPrefix, StringComparison.Ordinal))
                pointers.Add(DescribePointer(int.Parse(name.AsSpan(PointerPrefix.Length)), field.Offset));
            else if (name.StartsWith(TypeAnswers.Prefix, StringComparison.Ordinal))
                answers.Add(new TypeAnswers(satellite.Types, name, satellite.Types[field.Type].Value, field.Offset));
            else if (name != ConstructorInfo.TypeConstructorName) statics.Add(Describe(use));
            else if (!constructor.HasFlag(ConstructorUse.IsChecked))
                ahead.Add(satellite.Types[field.DeclaringType].Type);
            else classes.Add(new CheckedClass(satellite.Types[field.DeclaringType].Type, field.Offset, constructor));
        }
        (Statics, FunctionPointers, TypeTables) = ([.. statics], [.. pointers], [.. answers]);
        foreach (KernelStatic field in Statics)
        {
            if (!classes.Exists(each => each.Type == field.Owner)) ahead.Add(field.Owner);
        }
        Constructors = new StaticConstructors([.. ahead], [.. classes]);
        areConstructorsDone = ahead.Count + classes.Count == 0;
        UsesStatics = statics.Count + pointers.Count + answers.Count + classes.Count > 0;
        if (satellite.IsGpu && UsesStatics && Array.TrueForAll(Statics, field => !field.Layout.IsWritten))
            ResidentStatics = new ResidentStatics(satellite);
        FollowedPointers = FollowedPointers.Of(satellite, index);
        Allocates = entry->Traits.HasFlag(HybTraits.LeavesObjects);
        CanBeDirect = !UsesStatics && !Allocates && (entry->Needs & HybEntryPoint.NeedsOutput) == 0 && !VerifyMode.IsOn
            && FollowedPointers is not { AreInMemory: true };
        FollowsPointersOnHost = !satellite.IsGpu && FollowedPointers.AreListed(entry, out _);
        Uses = new KernelUses(entry->Uses.ToString(), writesViewOfReferences) { LeavesObjects = Allocates };
    }

    internal Kernel(DotNetKernel inDotNet)
    {
        (InDotNet, Name, Satellite, Uses) = (inDotNet, inDotNet.Name, null!, null!);
        MethodInfo method = (Method = inDotNet.Method).Called;
        Parameters = new KernelParameter[
            method.GetParameters().Length + HeldSpan.AllOf(method).Count + (Method.HasResult ? 1 : 0)];
        (Statics, FunctionPointers, TypeTables, Constructors) = ([], [], [], new StaticConstructors([], []));
        IsCollectible = inDotNet.Method.Code.IsCollectible || Lifetime.IsCollectible;
        areConstructorsDone = Allocates = true;
    }

    /// <summary>Null if there is no satellite, or it lacks the entry point.</summary>
    internal static Kernel? Find(Satellite? satellite, KernelMethod method)
    {
        if (satellite is null) return null;
        var kernels = satellite.Kernels;
        if (kernels.TryGetValue(method, out Kernel? known)) return known;
        for (int index = 0; index < satellite.Manifest->EntryPointCount; index++)
        {
            HybEntryPoint* entry = satellite.Manifest->EntryPoints + index;
            if (entry->IsInline != 0 == method.Driver is not null && entry->HasResult != 0 == method.HasResult
                && entry->Traits.HasFlag(HybTraits.CanStop) == method.CanStop
                && satellite.Types.IsSame(entry->Method, method.Code))
                return kernels[method] = new Kernel(satellite, index, method);
        }
        return kernels[method] = method.CanStop ? null : Find(satellite, method with { CanStop = true });
    }

    internal bool AreConstructorsDone => areConstructorsDone;

    /// <inheritdoc cref="StaticConstructors.RunDue"/>
    internal CheckedClass[] RunStaticConstructors()
    {
        CheckedClass[] unready = areConstructorsDone ? [] : Constructors.RunDue();
        if (unready.Length == 0) areConstructorsDone = true;
        return unready;
    }

    /// <summary>
    /// If kernels use no field of the object, all that they see of it is its class, which can stay on the device.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal ResidentMemory? FindBareThis(object target)
    {
        foreach (BareObject known in bareObjects)
        {
            if (known.Type == target.GetType()) return known.Header;
        }
        return target.GetType().IsCollectible && !IsCollectible ? null : AddBare(DescribeBare(target.GetType()));
    }

    ResidentMemory? AddBare(BareObject bare)
    {
        lock (bareGate) bareObjects = [.. bareObjects, bare];
        return bare.Header;
    }

    BareObject DescribeBare(Type type)
    {
        if (This is { Type.Kind: not HybTypeKind.Class } || type.IsAssignableTo(typeof(IResidentOwner)))
            return new BareObject(type, null);
        var (id, layout) = Satellite.Types.DescribeObject(type);
        if (layout.Steps.Length > 0) return new BareObject(type, null);
        var header = new ResidentMemory(typeof(byte), layout.DeviceSize, layout.DeviceSize);
        *(int*)header.ForWriting() = id;
        return new BareObject(type, header);
    }

    internal static bool IsSpan(Type type) =>
        IsInstanceOf(type, typeof(Span<>)) || IsInstanceOf(type, typeof(ReadOnlySpan<>));

    static bool IsInstanceOf(Type type, Type generic) =>
        type.IsGenericType && type.GetGenericTypeDefinition() == generic;

    static bool IsReadOnlyView(ParameterInfo parameter) => parameter.ParameterType.IsByRef
        ? parameter.IsIn && !parameter.IsOut
        : IsInstanceOf(parameter.ParameterType, typeof(ReadOnlySpan<>));

    List<KernelParameter> DescribeDeclared(ReadOnlySpan<HybParameter> listed, MethodInfo method)
    {
        List<KernelParameter> parameters = [];
        foreach (ParameterInfo parameter in method.GetParameters())
        {
            Type type = parameter.ParameterType;
            string origin = $"argument '{parameter.Name}'";
            if (type.IsByRef && HeldSpan.IsOrHoldsSpan(type.GetElementType()!))
                throw new NotSupportedException($"{Name}, {origin}: pass a span, or what holds one, by value.");
            parameters.Add(Describe(listed[parameter.Position], origin, IsSpan(type), IsReadOnlyView(parameter)));
        }
        foreach (HeldSpan span in HeldSpan.AllOf(method))
        {
            HybParameter held = listed[span.Parameter];
            (DeviceType type, held.Offset) = span.Locate(Satellite.Types, held);
            held.Type = type.Id;
            parameters.Add(Describe(held, parameters[span.Parameter].Origin, isSpan: true,
                isReadOnly: IsInstanceOf(span.Type, typeof(ReadOnlySpan<>))));
        }
        return parameters;
    }

    // The driver takes the bounds, and then the delegate.
    List<KernelParameter> DescribeInline(ReadOnlySpan<HybParameter> listed, int boundCount)
    {
        List<KernelParameter> parameters = [];
        foreach (HybParameter bound in listed[..boundCount]) parameters.Add(Describe(bound, "a bound", isSpan: false));
        List<Capture> captures = [];
        foreach (HybParameter capture in listed[boundCount..])
        {
            string name = capture.Name.ToString();
            string origin = name == Capture.ClosureName ? "its captured variables" : $"captured variable '{name}'";
            captures.Add(new Capture(Satellite.Types, capture, Describe(capture, origin, isSpan: false) with
            { IsThis = name == "this" && Satellite.Types[capture.Type].Kind == HybTypeKind.Class }));
        }
        parameters.Add(new KernelParameter("the delegate", null!, null!, 0, Direction.None) { Captures = [.. captures] });
        return parameters;
    }

    KernelParameter Describe(in HybParameter parameter, string origin, bool isSpan, bool isReadOnly = false)
    {
        DeviceType type = Satellite.Types[parameter.Type];
        DeviceType value = isSpan
            ? Satellite.Types[type.Fields[0].Type].Element
            : type.Kind == HybTypeKind.Reference ? type.Element : type;
        Direction direction = Directions.From(parameter.Access);
        return new KernelParameter(origin, type, LayOut(value, origin), parameter.Offset, direction)
        { IsView = value != type, MayBeWriteProtected = isReadOnly && direction.Has(Direction.Written) };
    }

    KernelStatic Describe(in HybStaticUse use)
    {
        HybField listed = Satellite.Manifest->Statics[use.Field];
        var (owner, name) = (Satellite.Types[listed.DeclaringType], listed.Name.ToString());
        if (KernelLiterals.Has(owner.Type, name))
        {
            return new KernelStatic($"a {owner.Type} made from a literal",
                () => ref KernelLiterals.AddressOf(owner.Type, name),
                owner.Value, listed.Offset, Directions.From(use.Access), false, owner.Type, use.Field);
        }
        FieldInfo field = Satellite.Types.FindField(listed, BindingFlags.Static);
        string origin = $"static field {field.DeclaringType}.{field.Name}";
        Layout layout = LayOut(Satellite.Types[listed.Type], origin);
        // What a readonly field refers to may still be written.
        layout = new Layout(layout.HostSize, layout.DeviceSize,
            Array.ConvertAll(layout.Steps, step => step with { Written = !field.IsInitOnly, Field = field.Name }));
        return new KernelStatic(origin, ClrMemory.AddressOf(field), layout, listed.Offset, Directions.From(use.Access),
            field.IsInitOnly, field.DeclaringType!, use.Field);
    }

    KernelFunctionPointer DescribePointer(int id, int offset) => new(offset,
        Satellite.Types.FindDelegateTarget(id) is { } method ? method.MethodHandle.GetFunctionPointer() - id : 0);

    Layout LayOut(DeviceType type, string origin)
    {
        try
        {
            return type.Value;
        }
        catch (NotSupportedException error)
        {
            throw new NotSupportedException($"{Name}, {origin}: {error.Message}.", error);
        }
    }
}
