using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The cultures and regular expressions that kernels name by string literals. Each is a static that its class does not
/// declare, named "literal_OPTIONS_TEXT" with the text's UTF-16 in hexadecimal.
/// </summary>
internal static class KernelLiterals
{
    // An expression that ignores case does so in the culture that it was made in.
    static readonly ConcurrentDictionary<(Type Type, string Name, string Culture), StrongBox<object?>> Made = new();

    internal static bool Has(Type owner, string name) => name.StartsWith("literal_", StringComparison.Ordinal)
        && owner.FullName is "System.Globalization.CultureInfo" or "System.Text.RegularExpressions.Regex";

    internal static ref byte AddressOf(Type type, string name) => ref Unsafe.As<object?, byte>(
        ref Made.GetOrAdd((type, name, CultureInfo.CurrentCulture.Name), key => new(Make(key.Type, key.Name))).Value);

    // The kernel throws for a bad one, if it comes to it.
    static object? Make(Type type, string name)
    {
        string[] parts = name.Split('_');
        string text = MemoryMarshal.Cast<byte, char>(Convert.FromHexString(parts[2])).ToString();
        try
        {
            return type == typeof(CultureInfo)
                ? CultureInfo.GetCultureInfo(text)
                : new Regex(text, (RegexOptions)int.Parse(parts[1], CultureInfo.InvariantCulture));
        }
        catch (ArgumentException)
        {
            return null;
        }
    }
}
