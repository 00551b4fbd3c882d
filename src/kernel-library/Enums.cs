// .NET learns the members of an enum by reflection, and a kernel from the host's statics.
using System;
using System.Globalization;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Enum")]
static class Enums
{
    public static T[] GetValues<T>() where T : struct, Enum => KernelEnum<T>.Values.AsSpan().ToArray();
    public static string[] GetNames<T>() where T : struct, Enum =>
        new ReadOnlySpan<string>(KernelEnum<T>.Names).ToArray();
    public static bool IsDefined<T>(T value) where T : struct, Enum => Array.IndexOf(KernelEnum<T>.Values, value) >= 0;
    public static string? GetName<T>(T value) where T : struct, Enum =>
        Array.IndexOf(KernelEnum<T>.Values, value) is >= 0 and var index ? KernelEnum<T>.UsualNames[index] : null;

    public static string ToString(Enum value, string? format) => ((IFormattable)value).ToString(format, null);

    public static bool TryFormat<T>(T value, Span<char> target, out int count, ReadOnlySpan<char> format)
        where T : struct, Enum
    {
        string text = EnumText.Spell(value, format);
        count = text.TryCopyTo(target) ? text.Length : 0;
        return count > 0;
    }

    public static bool TryFormatUnconstrained<T>(T value, Span<char> target, out int count, ReadOnlySpan<char> format)
        where T : struct, Enum => TryFormat(value, target, out count, format);

    public static T Parse<T>(string text) where T : struct, Enum => Parse<T>(text, false);
    public static T Parse<T>(ReadOnlySpan<char> text) where T : struct, Enum => Parse<T>(text, false);
    public static T Parse<T>(string text, bool ignoresCase) where T : struct, Enum =>
        Parse<T>((text ?? throw new ArgumentNullException("value")).AsSpan(), ignoresCase);

    public static T Parse<T>(ReadOnlySpan<char> text, bool ignoresCase) where T : struct, Enum =>
        EnumText.TryParse(text, ignoresCase, out T value, out bool overflows) ? value
        : overflows ? throw new OverflowException("The number is outside the range of the enum.")
        : throw new ArgumentException("The text is no value of the enum.");

    public static bool TryParse<T>(string? text, out T value) where T : struct, Enum =>
        TryParse(text, false, out value);
    public static bool TryParse<T>(ReadOnlySpan<char> text, out T value) where T : struct, Enum =>
        TryParse(text, false, out value);
    public static bool TryParse<T>(string? text, bool ignoresCase, out T value) where T : struct, Enum =>
        TryParse(text.AsSpan(), ignoresCase, out value);
    public static bool TryParse<T>(ReadOnlySpan<char> text, bool ignoresCase, out T value) where T : struct, Enum =>
        EnumText.TryParse(text, ignoresCase, out value, out _);
}

/// <summary>The transcoder calls these for Enum's methods that are given <c>typeof(T)</c>.</summary>
static class EnumsByType<T> where T : struct, Enum
{
    internal static Array GetValues(Type type) => Enums.GetValues<T>();
    internal static string[] GetNames(Type type) => Enums.GetNames<T>();
    internal static object ToObject(Type type, int value) => EnumText.FromBits<T>((ulong)value);
    internal static object ToObject(Type type, uint value) => EnumText.FromBits<T>(value);
    internal static object ToObject(Type type, long value) => EnumText.FromBits<T>((ulong)value);
    internal static object ToObject(Type type, ulong value) => EnumText.FromBits<T>(value);
    internal static object ToObject(Type type, byte value) => EnumText.FromBits<T>(value);
    internal static Type GetUnderlyingType(Type type) => KernelEnum<T>.Integer;
    internal static string Format(Type type, object value, string format) =>
        format is [_] ? EnumText.Spell(Unbox(value), format) : throw new FormatException();
    internal static object Parse(Type type, string text) => Enums.Parse<T>(text);
    internal static object Parse(Type type, string text, bool ignoresCase) => Enums.Parse<T>(text, ignoresCase);
    internal static bool TryParse(Type type, string? text, out object? value) => TryParse(type, text, false, out value);

    internal static bool TryParse(Type type, string? text, bool ignoresCase, out object? value) =>
        (value = Enums.TryParse(text, ignoresCase, out T parsed) ? parsed : null) is not null;

    internal static string? GetName(Type type, object value) => Enums.GetName(Unbox(value));

    internal static bool IsDefined(Type type, object value) =>
        value is string name ? Array.IndexOf(KernelEnum<T>.Names, name) >= 0 : Enums.IsDefined(Unbox(value));

    // .NET also takes some other boxes, and throws for the rest.
    static T Unbox(object value) =>
        value is T || (value ?? throw new ArgumentNullException(nameof(value))).GetType() == KernelEnum<T>.Integer
            ? (T)value
            : throw new NotSupportedException(
                "A kernel looks up only a value of the enum, or of its own integer type.");
}

[Deferred, Replaces("Hybridizer.KernelLibrary.EnumText")]
static class DeferredEnums
{
    public static string Format<T>(T value, string? format) => Text.FromBox(ref value, format, null);
}

static class EnumText
{
    internal static string Format<T>(T value, string? format) where T : struct, Enum => Spell(value, format);

    internal static string Spell<T>(T value, ReadOnlySpan<char> format) where T : struct, Enum => format switch
    {
        [] or ['G' or 'g'] => (KernelEnum<T>.IsFlags ? ListFlags(value) : Enums.GetName(value)) ?? Digits(value),
        ['F' or 'f'] => ListFlags(value) ?? Digits(value),
        ['D' or 'd'] => Digits(value),
        ['X' or 'x'] => Digits(Bits(value), 16, 2 * Unsafe.SizeOf<T>()),
        _ => throw new FormatException("The format of an enum is G, F, D or X."),
    };

    internal static bool TryParse<T>(ReadOnlySpan<char> text, bool ignoresCase, out T value, out bool overflows)
        where T : struct, Enum
    {
        (value, overflows) = (default, false);
        text = text.TrimStart();
        if (text is [(>= '0' and <= '9') or '-' or '+', ..] && IsNumber(text))
        {
            const NumberStyles Style = NumberStyles.AllowLeadingSign | NumberStyles.AllowTrailingWhite;
            overflows = !Int128.TryParse(text, Style, NumberFormatInfo.InvariantInfo, out Int128 number)
                || number != Number(FromBits<T>((ulong)number));
            if (!overflows) value = FromBits<T>((ulong)number);
            return !overflows;
        }
        ulong bits = 0;
        for (int comma = 0; comma >= 0; text = text[(comma + 1)..])
        {
            comma = text.IndexOf(',');
            int index = Find(KernelEnum<T>.Names, (comma < 0 ? text : text[..comma]).Trim(), ignoresCase);
            if (index < 0) return false;
            bits |= Bits(KernelEnum<T>.Values[index]);
        }
        value = FromBits<T>(bits);
        return true;
    }

    internal static T FromBits<T>(ulong bits) => Unsafe.As<ulong, T>(ref bits);

    static ulong Bits<T>(T value) =>
        (ulong)Primitive.IntegerValue(value) & ulong.MaxValue >> 64 - 8 * Unsafe.SizeOf<T>();

    internal static Int128 Number<T>(T value) =>
        Primitive.IsUnsigned<T>() ? Bits(value) : Primitive.IntegerValue(value);

    static bool IsNumber(ReadOnlySpan<char> text)
    {
        text = text[(text[0] is '-' or '+' ? 1 : 0)..].TrimEnd('\0').TrimEnd(" \t\n\v\f\r");
        return !text.IsEmpty && !text.ContainsAnyExceptInRange('0', '9');
    }

    static int Find(string[] names, ReadOnlySpan<char> name, bool ignoresCase)
    {
        for (int i = 0; i < names.Length; i++)
        {
            if (ignoresCase ? name.Equals(names[i], StringComparison.OrdinalIgnoreCase) : name.SequenceEqual(names[i]))
                return i;
        }
        return -1;
    }

    // The values are in the order of their bits, and the largest that fit are taken first.
    static string? ListFlags<T>(T value) where T : struct, Enum
    {
        T[] values = KernelEnum<T>.Values;
        ulong rest = Bits(value);
        if (rest == 0) return values.Length > 0 && Bits(values[0]) == 0 ? KernelEnum<T>.Names[0] : null;
        string? list = null;
        for (int i = values.Length - 1; i >= 0 && rest != 0; i--)
        {
            ulong flag = Bits(values[i]);
            if (flag == 0 || (rest & flag) != flag) continue;
            rest -= flag;
            list = list is null ? KernelEnum<T>.Names[i] : KernelEnum<T>.Names[i] + ", " + list;
        }
        return rest == 0 ? list : null;
    }

    static string Digits<T>(T value) => Number(value) < 0
        ? NumberFormatInfo.CurrentInfo.NegativeSign + Digits((ulong)-Primitive.IntegerValue(value), 10, 1)
        : Digits(Bits(value), 10, 1);

    // Without all of .NET's formatting of numbers.
    static string Digits(ulong number, uint radix, int leastCount)
    {
        Span<char> digits = stackalloc char[20];
        int count = 0;
        for (; number > 0 || count < leastCount; number /= radix)
            digits[^++count] = "0123456789ABCDEF"[(int)(number % radix)];
        return new string(digits[^count..]);
    }
}
