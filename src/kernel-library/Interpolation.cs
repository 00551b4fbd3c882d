using System;

namespace Hybridizer.KernelLibrary;

[ReplacesType("System.Runtime.CompilerServices.DefaultInterpolatedStringHandler")]
struct Interpolation
{
    readonly bool isInvariant;
    string? text;

    public Interpolation(int literalLength, int formattedCount) { }

    public Interpolation(int literalLength, int formattedCount, IFormatProvider? provider) =>
        isInvariant = Cultures.IsInvariant(provider);

    public Interpolation(int literalLength, int formattedCount, IFormatProvider? provider, Span<char> buffer)
        : this(literalLength, formattedCount, provider) { }

    public void AppendLiteral(string? value) => text = Text.Join(text, value);
    public void AppendFormatted(string? value) => AppendLiteral(value);
    public void AppendFormatted(string? value, int alignment, string? format) =>
        AppendLiteral(Text.Align(value, alignment));
    public void AppendFormatted(object? value, int alignment, string? format) =>
        AppendFormatted<object?>(value, alignment, format);
    public void AppendFormatted(ReadOnlySpan<char> value) => AppendLiteral(Text.FromCharacters(value));
    public void AppendFormatted<T>(T value) => AppendLiteral(Text.FromItem(value, null, isInvariant));
    public void AppendFormatted<T>(T value, string? format) => AppendLiteral(Text.FromItem(value, format, isInvariant));
    public void AppendFormatted<T>(T value, int alignment) => AppendFormatted(value, alignment, null);

    public void AppendFormatted<T>(T value, int alignment, string? format) =>
        AppendLiteral(Text.Align(Text.FromItem(value, format, isInvariant), alignment));

    public string ToStringAndClear()
    {
        string result = text ?? "";
        text = null;
        return result;
    }
}
