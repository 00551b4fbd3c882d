// A type whose TryFormat and ToString differ shows which of them each way of formatting calls.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

public class SpanFormats : Case
{
    public readonly struct Plain(int number) : ISpanFormattable
    {
        public override string ToString() => "plain";
        public string ToString(string? format, IFormatProvider? culture) => $"string {number} {format}";

        public bool TryFormat(Span<char> target, out int count, ReadOnlySpan<char> format, IFormatProvider? culture) =>
            target.TryWrite($"span {number} {format}", out count);
    }

    public class Stars(int length) : ISpanFormattable
    {
        public string ToString(string? format, IFormatProvider? culture) => "stars";

        public bool TryFormat(Span<char> target, out int count, ReadOnlySpan<char> format, IFormatProvider? culture)
        {
            count = length <= target.Length ? length : 0;
            target[..count].Fill(format.IsEmpty ? '*' : format[0]);
            return count == length;
        }
    }

    public readonly struct Name(string text) : ISpanFormattable
    {
        public override string ToString() => "name";
        public string ToString(string? format, IFormatProvider? culture) => "formatted name";

        bool ISpanFormattable.TryFormat(Span<char> target, out int count, ReadOnlySpan<char> format, IFormatProvider? _)
        {
            count = text.Length;
            return text.TryCopyTo(target);
        }
    }

    [EntryPoint]
    static void Format(string[] texts, int number)
    {
        var plain = new Plain(number);
        var stars = new Stars(number);
        var name = new Name("Ada");
        Plain? maybe = plain, none = null;
        texts[0] = $"{plain} {plain,20:x} {maybe} {none} {(object)plain} {(IFormattable)plain} {number}";
        texts[1] = $"{stars} {stars:+} {new Stars(100 * number)} {(object)stars} {name} {(Stars?)null}";
        texts[2] = string.Format("{0} {0,-20:x} {0,20} {1} {1,9} {2} {3}", plain, stars, name, number);
        texts[3] = plain.ToString() + plain.ToString("x", null) + name + stars.ToString(null, null);
        texts[4] = new StringBuilder().Append($"{plain} {stars}").Append(plain).AppendFormat("{0}", name).ToString();
        texts[5] = string.Create(CultureInfo.InvariantCulture, $"{plain:y} {stars}");
        List<Plain> list = [plain, plain];
        texts[6] = string.Join(",", list);
        texts[7] = string.Concat(list);
        texts[8] = new StringBuilder().AppendJoin(",", list).ToString();
        texts[9] = string.Join(",", new List<Plain> { plain }) + string.Concat(new List<Name> { name });
    }

    public override void Check(HybRunner runner)
    {
        string[] wanted = new string[10], texts = new string[10];
        Format(wanted, 7);
        runner.Bind(Format)(texts, 7);
        Expect.True(texts.AsSpan().SequenceEqual(wanted), $"{string.Join('|', texts)} for {string.Join('|', wanted)}");
    }
}
