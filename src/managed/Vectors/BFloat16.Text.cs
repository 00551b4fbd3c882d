using System;
using System.Globalization;

#pragma warning disable CS1591 // The members are those of Half, and mean the same.

namespace Hybridizer.Runtime.CUDAImports;

public readonly partial struct BFloat16
{
    const NumberStyles DefaultStyle = NumberStyles.Float | NumberStyles.AllowThousands;

    public override string ToString() => ToString(null, null);
    public string ToString(string? format) => ToString(format, null);
    public string ToString(IFormatProvider? provider) => ToString(null, provider);
    public string ToString(string? format, IFormatProvider? provider) => Shown(format).ToString(format, provider);

    public bool TryFormat(Span<char> destination, out int charsWritten, ReadOnlySpan<char> format = default,
        IFormatProvider? provider = null) => Shown(format).TryFormat(destination, out charsWritten, format, provider);

    public bool TryFormat(Span<byte> utf8Destination, out int bytesWritten, ReadOnlySpan<char> format = default,
        IFormatProvider? provider = null) =>
        Shown(format).TryFormat(utf8Destination, out bytesWritten, format, provider);

    public static BFloat16 Parse(string s) => Parse(s, DefaultStyle, null);
    public static BFloat16 Parse(string s, NumberStyles style) => Parse(s, style, null);
    public static BFloat16 Parse(string s, IFormatProvider? provider) => Parse(s, DefaultStyle, provider);
    public static BFloat16 Parse(string s, NumberStyles style = DefaultStyle,
        IFormatProvider? provider = null) => (BFloat16)double.Parse(s, style, provider);
    public static bool TryParse(string? s, out BFloat16 result) => TryParse(s, null, out result);
    public static bool TryParse(string? s, IFormatProvider? provider, out BFloat16 result) =>
        TryParse(s, DefaultStyle, provider, out result);
    public static bool TryParse(string? s, NumberStyles style, IFormatProvider? provider,
        out BFloat16 result) =>
        double.TryParse(s, style, provider, out double value) & Give((BFloat16)value, out result);

    public static BFloat16 Parse(ReadOnlySpan<char> s, IFormatProvider? provider) => Parse(s, DefaultStyle, provider);
    public static BFloat16 Parse(ReadOnlySpan<char> s, NumberStyles style = DefaultStyle,
        IFormatProvider? provider = null) => (BFloat16)double.Parse(s, style, provider);
    public static bool TryParse(ReadOnlySpan<char> s, out BFloat16 result) => TryParse(s, null, out result);
    public static bool TryParse(ReadOnlySpan<char> s, IFormatProvider? provider, out BFloat16 result) =>
        TryParse(s, DefaultStyle, provider, out result);
    public static bool TryParse(ReadOnlySpan<char> s, NumberStyles style, IFormatProvider? provider,
        out BFloat16 result) =>
        double.TryParse(s, style, provider, out double value) & Give((BFloat16)value, out result);

    public static BFloat16 Parse(ReadOnlySpan<byte> utf8Text, IFormatProvider? provider) =>
        Parse(utf8Text, DefaultStyle, provider);
    public static BFloat16 Parse(ReadOnlySpan<byte> utf8Text, NumberStyles style = DefaultStyle,
        IFormatProvider? provider = null) => (BFloat16)double.Parse(utf8Text, style, provider);
    public static bool TryParse(ReadOnlySpan<byte> utf8Text, out BFloat16 result) =>
        TryParse(utf8Text, null, out result);
    public static bool TryParse(ReadOnlySpan<byte> utf8Text, IFormatProvider? provider, out BFloat16 result) =>
        TryParse(utf8Text, DefaultStyle, provider, out result);
    public static bool TryParse(ReadOnlySpan<byte> utf8Text, NumberStyles style, IFormatProvider? provider,
        out BFloat16 result) =>
        double.TryParse(utf8Text, style, provider, out double value) & Give((BFloat16)value, out result);

    /// <summary>The float to format. Without a precision, it has the fewest digits that parse to this value.</summary>
    float Shown(ReadOnlySpan<char> format)
    {
        if (format is not ([] or ['G' or 'g'] or ['R' or 'r', ..]) || !IsFinite(this) || IsZero(this)) return Single;
        double scale = 1, size = Math.Abs(Single);
        while (size * scale >= 10) scale /= 10;
        while (size * scale < 1) scale *= 10;
        for (; ; scale *= 10)
        {
            double rounded = Math.Round(Single * scale) / scale;
            if ((BFloat16)rounded == this) return (float)rounded;
        }
    }
}
