// This assembly never runs on .NET. The transcoder reads it for the parts of .NET that have no IL, or whose IL needs
// the runtime, and for helpers that are easier to write in C# than in its IR.
using System;
using System.Buffers;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Each public method of this class stands in for the method of the named type with the same name and parameters,
/// <c>this</c> first. A parameter that is given an array may be a T[] instead.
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

/// <summary>The first values of Effect in the transcoder's opcodes.h.</summary>
[Flags]
enum Effects
{
    None = 0,
    Reads = 1,
    Writes = 2,
    Thread = 4,
    Faults = 8,
    Output = 16,
    Ordered = 32,
    Index = 64,
    Barrier = 128,
}

/// <summary>A call of this method is a call of a function in the device headers.</summary>
[AttributeUsage(AttributeTargets.Method | AttributeTargets.Constructor)]
sealed class NativeAttribute(string name, Effects effects = Effects.None) : Attribute
{
    public string Name => name;
    public Effects Effects => effects;

    /// <summary>The function takes its result type as a template argument.</summary>
    public bool IsTyped { get; set; }

    /// <summary>The function takes a hyb::Order as a template argument.</summary>
    public bool IsAtomic { get; set; }
}

/// <summary>The transcoder answers these itself.</summary>
static class Primitive
{
    [Native("by the transcoder")] internal static extern bool IsGpu();
    [Native("by the transcoder")] internal static extern long AllocatedBytes<TDelegate>(TDelegate target);
    [Native("by the transcoder")] internal static extern bool HasLoop<TDelegate>(TDelegate target);
    [Native("by the transcoder")] internal static extern bool MayWait<TDelegate>(TDelegate target);
    [Native("by the transcoder")] internal static extern Sharing LoopSharing();
    [Native("by the transcoder")] internal static extern bool LoopFreesHeap();
    [Native("by the transcoder")] internal static extern void NameIteration(long index);
    [Native("by the transcoder")] internal static extern bool Is<T, TBase>();
    [Native("by the transcoder")] internal static extern bool IsUnsigned<T>();
    [Native("by the transcoder")] internal static extern bool TextHasEffects<T>();
    [Native("")] internal static extern T Singleton<T>() where T : class;
    [Native("by the transcoder")] internal static extern int TypeId<T>();
    [Native("by the transcoder")] internal static extern int TypeIdOf(object value);
    [Native("by the transcoder")] internal static extern string TypeName<T>();
    [Native("by the transcoder")] internal static extern long AddressOf(object? value);
    [Native("by the transcoder")] internal static extern bool FieldsEqual<T>(ref T first, ref T second);
    [Native("by the transcoder")] internal static extern int FieldsHash<T>(ref T value);
    [Native("by the transcoder")] internal static extern bool IsInlineArray<T>();
    [Native("by the transcoder")] internal static extern int FrameworkVersion();
    [Native("by the transcoder")] internal static extern int TypeIdOfArray<T>(T[] array);
    [Native("by the transcoder")] internal static extern bool CanHold<T>(T[] array, T item);
    [Native("by the transcoder")] internal static extern bool CanCopy<T>(T[] source, T[] target);
    [Native("by the transcoder")] internal static extern int DefaultComparerId(object value);
    [Native("by the transcoder")] internal static extern string? Format(object value, string? format, object? culture);
    [Native("by the transcoder")] internal static extern bool MayHaveTryFormat<T>();
    [Native("by the transcoder")]
    internal static extern string? FormatItem(object value, string? format, object? culture);
    [Native("by the transcoder")]
    internal static extern bool TryFormat(object value, Span<char> target, out int count, ReadOnlySpan<char> format,
        IFormatProvider? culture);
    [Native("by the transcoder")] internal static extern string[] SearchedValues(SearchValues<string> values);
    [Native("by the transcoder")] internal static extern int ClrSizeOf<T>();
    [Native("by the transcoder")] internal static extern bool IsFinal<T>();
    [Native("by the transcoder")] internal static extern string AllocateString(int length);
    [Native("by the transcoder")] internal static extern long IntegerValue<T>(T value);
    [Native("by the transcoder")] internal static extern T LoadVolatile<T>(ref T address);
    [Native("by the transcoder")] internal static extern void StoreVolatile<T>(ref T address, T value);
}
