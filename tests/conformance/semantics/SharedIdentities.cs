using System;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

// A literal, a default comparer or the invariant culture is one object, named in a kernel or passed to it.
public class SharedIdentities : Case
{
    enum Colour { Red }

    sealed class Plain;

    [EntryPoint]
    public static void Strings(object given, bool[] results)
    {
        string text = (string)given;
        results[0] = given == (object)"odd";
        results[1] = ReferenceEquals(text, "even");
        results[2] = ReferenceEquals(text, string.Empty);
        results[3] = ReferenceEquals(text[..0], "");
        results[4] = ReferenceEquals(text + text[..0], text);
        results[5] = ReferenceEquals(new StringBuilder(text).ToString(), text);
        results[6] = ReferenceEquals(new string(text.AsSpan()), "odd");
        results[7] = !ReferenceEquals(text, "odd") ||
            RuntimeHelpers.GetHashCode(text) == RuntimeHelpers.GetHashCode("odd");
    }

    [EntryPoint]
    public static void Comparers(object given, bool[] results)
    {
        results[0] = given == (object)EqualityComparer<int>.Default;
        results[1] = ReferenceEquals(EqualityComparer<string>.Default, given);
        results[2] = ReferenceEquals(EqualityComparer<Colour>.Default, given);
        results[3] = ReferenceEquals(EqualityComparer<Plain>.Default, given);
        results[4] = ReferenceEquals(EqualityComparer<byte?>.Default, given);
        results[5] = ReferenceEquals(Comparer<int>.Default, given);
        results[6] = Comparer<Colour>.Default.Equals(given);
        results[7] = given.Equals(EqualityComparer<byte>.Default);
    }

    [EntryPoint]
    public static void Others(Dictionary<string, int> table, IFormatProvider culture, bool[] results)
    {
        results[0] = table.Comparer == EqualityComparer<string>.Default;
        results[1] = culture == CultureInfo.InvariantCulture;
        results[2] = ReferenceEquals(results[1].ToString(), bool.TrueString);
    }

    public override void Check(HybRunner runner)
    {
        bool[] want = new bool[8], got = new bool[8];
        foreach (string text in new[] { "odd", "even", "", "other", new string("odd"), new string("even") })
        {
            Strings(text, want);
            runner.Bind(Strings)(text, got);
            Expect.Same(want, got, $"'{text}'");
        }

        object[] comparers =
        [
            EqualityComparer<int>.Default, EqualityComparer<string>.Default, EqualityComparer<Colour>.Default,
            EqualityComparer<Plain>.Default, EqualityComparer<byte?>.Default, EqualityComparer<byte>.Default,
            Comparer<int>.Default, Comparer<Colour>.Default, new Plain(),
        ];
        foreach (object comparer in comparers)
        {
            Comparers(comparer, want);
            runner.Bind(Comparers)(comparer, got);
            Expect.Same(want, got, $"{comparer}");
        }

        runner.Bind(Others)(new() { ["key"] = 1 }, CultureInfo.InvariantCulture, got);
        Expect.Same([true, true, true], got[..3]);
        runner.Bind(Others)(new(StringComparer.Ordinal), new CultureInfo(""), got);
        Expect.Same([false, false, false], got[..3]);
    }
}
