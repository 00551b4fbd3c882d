// A kernel's cultures are the host's objects.
using System;
using System.Globalization;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Globalization.CultureInfo")]
static class Cultures
{
    public static CultureInfo get_InvariantCulture() => KernelCulture.Invariant;
    public static CultureInfo get_CurrentCulture() => KernelCulture.Current!;
    public static CultureInfo get_CurrentUICulture() => KernelCulture.CurrentUI!;

    // For a name that is a literal: see the transcoder's import/host_literals.h.
    internal static CultureInfo Found(CultureInfo? culture) => culture ?? throw new CultureNotFoundException();
    internal static CultureInfo Copy(CultureInfo? culture) => (CultureInfo)Found(culture).Clone();

    internal static string FormatInvariant(string format, object?[] values) =>
        string.Format(CultureInfo.InvariantCulture, format, values);

    internal static bool IsInvariantMode() => KernelCulture.IsInvariantMode;

    /// <summary>See the transcoder's import/text_objects.h.</summary>
    internal static void RequireFilled(bool isEmpty)
    {
        if (isEmpty) throw new NotSupportedException("Only the host has this data of a culture, or today's date.");
    }
}

[Replaces("System.Globalization.NumberFormatInfo")]
static class NumberFormats
{
    public static NumberFormatInfo get_InvariantInfo() => KernelCulture.InvariantNumbers;
}

[Replaces("System.Globalization.DateTimeFormatInfo")]
static class DateFormats
{
    public static DateTimeFormatInfo get_InvariantInfo() => KernelCulture.Invariant.DateTimeFormat;
}
