using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// The text of one value in a string that is only printed or thrown: a <see cref="Text"/> if the host can format it, or
/// else what its own methods give. A culture here is null, the invariant one or a <see cref="CurrentCulture"/>.
/// </summary>
static class Holes
{
    const int FirstBufferLength = 256; // as in .NET

    /// <summary>Tells it from the invariant one without a static, which every launch would have to copy.</summary>
    internal sealed class CurrentCulture(IFormatProvider culture)
    {
        internal readonly IFormatProvider Culture = culture;
    }

    internal static IFormatProvider MarkAsCurrent(IFormatProvider culture) =>
        Unsafe.As<IFormatProvider>(new CurrentCulture(culture));

    internal static IFormatProvider? Unmarked(object? culture) =>
        culture is CurrentCulture marked ? marked.Culture : Unsafe.As<IFormatProvider?>(culture);

    /// <summary>What an item of a format or an interpolation gives, for which .NET prefers TryFormat.</summary>
    internal static string? FromItem<T>(T value, string? format, object? culture) =>
        (Primitive.MayHaveTryFormat<T>() && value is not null ? Primitive.FormatItem(value, format, culture) : null)
            ?? FromHole(value, format, culture);

    /// <summary>What ToString gives with a format and a culture.</summary>
    internal static string? FromHole<T>(T value, string? format, object? culture)
    {
        if (!RuntimeHelpers.IsReferenceOrContainsReferences<T>() && !Primitive.TextHasEffects<T>())
            return Text.FromBox(ref value, format, culture);
        if (Primitive.Is<T, IFormattable>() && !Primitive.Is<int, T>() && !Primitive.Is<T, Enum>())
            return ((IFormattable?)value)?.ToString(format, Unmarked(culture));
        // A nullable struct hands its format on.
        if (Primitive.IsFinal<T>() && value is not IFormattable) return value?.ToString();
        return value is null ? null : Primitive.Format(value, format, culture);
    }

    // Primitive.FormatItem calls this for the user's ISpanFormattable types that the host cannot format.
    internal static string FromTryFormat(object value, string? format, object? culture)
    {
        var buffer = new char[FirstBufferLength];
        int count;
        while (!Primitive.TryFormat(value, buffer, out count, format, Unmarked(culture)))
            buffer = new char[checked(2 * buffer.Length)];
        return Text.FromCharacters(new ReadOnlySpan<char>(buffer, 0, count));
    }
}
