// A kernel knows two cultures, the invariant and the current one, and of them only how they write numbers.
using System;
using System.Globalization;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Globalization.CultureInfo")]
static class Cultures
{
    internal sealed class Invariant : IFormatProvider
    {
        public object? GetFormat(Type? type) =>
            type == typeof(NumberFormatInfo) ? KernelCulture.InvariantNumbers
            : type == typeof(ICustomFormatter) ? null
            : throw new NotSupportedException("Of a culture, a kernel has only the format of numbers.");
    }

    /// <summary>Otherwise it is the current one.</summary>
    internal static bool IsInvariant(IFormatProvider? provider) => provider switch
    {
        null => false,
        Invariant => true,
        _ => throw new NotSupportedException("A kernel interpolates only in the invariant or the current culture."),
    };

    /// <summary>The host may pass its own.</summary>
    internal static bool AreBothInvariant(object? first, object? second) => first is Invariant
        ? second == KernelCulture.Invariant
        : second is Invariant && first == KernelCulture.Invariant;

    public static CultureInfo get_InvariantCulture() => Unsafe.As<CultureInfo>(Primitive.Singleton<Invariant>());
}

[Replaces("System.Globalization.NumberFormatInfo")]
static class NumberFormats
{
    public static NumberFormatInfo get_InvariantInfo() => KernelCulture.InvariantNumbers;
    public static NumberFormatInfo get_CurrentInfo() => KernelCulture.CurrentNumbers!;

    public static NumberFormatInfo GetInstance(IFormatProvider? provider) => Unsafe.As<object?>(provider) switch
    {
        null => get_CurrentInfo(),
        Cultures.Invariant => get_InvariantInfo(),
        NumberFormatInfo given => given,
        _ => throw new NotSupportedException("A kernel parses numbers only in the invariant or the current culture."),
    };
}
