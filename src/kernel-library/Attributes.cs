// This assembly never runs on .NET. The transcoder reads it for the parts of .NET that have no IL, or whose IL needs
// the runtime, and for helpers that are easier to write in C# than in its IR.
using System;
using System.Buffers;
using System.Threading.Tasks;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Each public method of this class stands in for the method of the named type with the same name and parameters,
/// <c>this</c> first. A parameter that is given an array may be a T[] instead, and <c>this</c> an object.
/// Within it, a call of that method runs .NET's own.
/// </summary>
[AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
sealed class ReplacesAttribute(string type) : Attribute
{
    public string Type => type;
}

/// <summary>This type stands in for the named one as a whole.</summary>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct)]
sealed class ReplacesTypeAttribute(string type) : Attribute
{
    public string Type => type;
}

/// <summary>
/// This type only declares the named one of .NET's, with those of its private members that the kernel library uses.
/// </summary>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct)]
sealed class MirrorsAttribute(string type, string assembly = "System.Private.CoreLib") : Attribute
{
    public string Type => type;
    public string Assembly => assembly;
}

/// <summary>A call of this method is the intrinsic of that name in the transcoder's ir/intrinsics.def.</summary>
[AttributeUsage(AttributeTargets.Method)]
sealed class NativeAttribute(string name) : Attribute
{
    public string Name => name;
}

/// <summary>
/// The methods of this class take and make <see cref="Text"/>s. Where one replaces a method, it does so only in calls
/// whose text is never read: see the transcoder's world/text_uses.h.
/// </summary>
[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct)]
sealed class DeferredAttribute : Attribute;

/// <summary>This method gives a private member of its first argument: see import/private_members.c.</summary>
[AttributeUsage(AttributeTargets.Method)]
sealed class PrivateAttribute(string name) : Attribute
{
    public string Name => name;
}

/// <summary>The transcoder expands a call of this method itself: see its import/expansions.h.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Constructor)]
sealed class ExpandedAttribute : Attribute;

/// <summary>The transcoder answers these itself.</summary>
static class Primitive
{
    [Expanded] internal static extern bool IsGpu();
    [Expanded] internal static extern bool OptionsHaveTokens();
    [Expanded] internal static extern long AllocatedBytes<TDelegate>(TDelegate target);
    [Expanded] internal static extern bool HasLoop<TDelegate>(TDelegate target);
    [Expanded] internal static extern bool MayWait<TDelegate>(TDelegate target);
    [Expanded] internal static extern bool TakesLock<TDelegate>(TDelegate target);
    [Expanded] internal static extern bool UsesLoopState<TDelegate>(TDelegate target);
    [Expanded] internal static extern ParallelLoopResult LoopResult(bool completed, long? lowestBreak);
    [Expanded] internal static extern Sharing LoopSharing();
    [Expanded] internal static extern bool LoopFreesHeap();
    [Expanded] internal static extern void NameIteration(long index);
    [Expanded] internal static extern bool Is<T, TBase>();
    [Expanded] internal static extern bool IsUnsigned<T>();
    [Expanded] internal static extern bool TextHasEffects<T>();
    [Expanded] internal static extern T Singleton<T>() where T : class;
    [Expanded] internal static extern int TypeId<T>();
    [Expanded] internal static extern int TypeIdOf(object value);
    [Expanded] internal static extern string TypeName<T>();
    [Expanded] internal static extern long AddressOf(object? value);
    [Expanded] internal static extern bool FieldsEqual<T>(ref T first, ref T second);
    [Expanded] internal static extern int FieldsHash<T>(ref T value);
    [Expanded] internal static extern bool IsBlittable<T>();
    [Expanded] internal static extern object Clone(ValueType box);
    [Expanded] internal static extern bool IsInlineArray<T>();
    [Expanded] internal static extern int FrameworkVersion();
    [Expanded] internal static extern int TypeIdOfArray<T>(T[] array);
    [Expanded] internal static extern bool CanHold<T>(T[] array, T item);
    [Expanded] internal static extern bool CanCopy<T>(T[] source, T[] target);
    [Expanded] internal static extern TArray NewArrayLike<TArray>(TArray array);
    [Expanded] internal static extern ArrayBox<TArray> NewArrayBox<TArray>(TArray array);
    [Expanded] internal static extern bool MayNeedBoxes<TArray>();
    [Expanded] internal static extern object? BoxNarrower<T>(T reference);
    [Expanded] internal static extern object? TargetOf<TDelegate>(TDelegate value);
    [Expanded] internal static extern T InvokeAll<T>(Runtime.CUDAImports.InvocationList<T> list);
    [Expanded] internal static extern int DefaultComparerId(object value);
    [Expanded] internal static extern string? Format(object value, string? format, object? culture);
    [Expanded] internal static extern string? FormatConvertible(object value, string? format, object? culture);
    [Expanded] internal static extern bool MayHaveTryFormat<T>();
    [Expanded]
    internal static extern string? FormatItem(object value, string? format, object? culture);
    [Expanded]
    internal static extern bool TryFormat(object value, Span<char> target, out int count, ReadOnlySpan<char> format,
        IFormatProvider? culture);
    [Expanded] internal static extern string[] SearchedValues(SearchValues<string> values);
    [Expanded] internal static extern int ClrSizeOf<T>();
    [Expanded] internal static extern bool IsFinal<T>();
    [Expanded] internal static extern string AllocateString(int length);
    [Expanded] internal static extern long IntegerValue<T>(T value);
    [Expanded] internal static extern T LoadVolatile<T>(ref T address);
    [Expanded] internal static extern void StoreVolatile<T>(ref T address, T value);
}
