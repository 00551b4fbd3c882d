using System;
using System.Globalization;
using System.Numerics;
using System.Text;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Formatted values are ordinary strings, in the launching thread's culture or in any that is passed.
public class ReadableNumbers : TextCase
{
    [Flags]
    public enum Access : sbyte { None, Read, Write, Both, Run, Deny = -128 }

    static string Numbers(int i, IFormatProvider other)
    {
        double x = Math.ScaleB(i * 7919 - 100_000, i - 20) / 3;
        Span<char> buffer = stackalloc char[16];
        bool fits = (i * -1_000_003L * i).TryFormat(buffer[..8], out int count);
        return $"{x} {(float)x:E3} {x,14:N2}|{i * 1.25m:C}|{i:X4}|{x.ToString("0.0#%;(0)", other)}|"
            + $"{fits}{buffer[..count]}"
            + BigInteger.Pow(-7, i).ToString("N0") + string.Format(other, "{0,-5}{1:F1}", i, x).Length;
    }

    static string Times(int i, IFormatProvider other)
    {
        DateTime day = new DateTime(1999, 12, 31).AddHours(i * 1234.567);
        return $"{day} {day:D} {day.ToString("ddd d MMM yy", other)} {day:O} {day - DateTime.UnixEpoch:G}";
    }

    static string Names(int i)
    {
        var access = (Access)(i % 9 - 1);
        bool isParsed = Enum.TryParse(i % 2 == 0 ? " run ,READ" : $"{i * 5}", ignoreCase: true, out Access parsed);
        return $"{access} {access.ToString("X")} {(DayOfWeek)(i % 9)} {isParsed} {parsed} " +
            Enum.Parse(typeof(Access), $"{access & ~Access.Deny}") + Enum.IsDefined(typeof(Access), access);
    }

    static string Built(int i, StringBuilder given)
    {
        var text = new StringBuilder(4).Append(given).Append(-i).Insert(2, i * 0.5).Replace("1", "one").Remove(0, 1);
        text[0] = '#';
        text.Length -= i % 3;
        return text.Append('.', i).AppendFormat("{0:D3}", text.Length).ToString(1, text.Length - 1);
    }

    [EntryPoint]
    static void Run(string?[] texts, IFormatProvider other, StringBuilder given) => Parallel.For(0, texts.Length, i =>
        texts[i] = string.Join('\n', Numbers(i, other), Times(i, other), Names(i), Built(i, given)));

    public override void Check(HybRunner runner)
    {
        var run = runner.Bind(Run);
        var other = CultureInfo.GetCultureInfo("ru-RU");
        var given = new StringBuilder("host's ");
        Compare(texts => Run(texts, other, given), texts => run(texts, other, given), 40, "", "de-DE", "sv-SE");
    }
}
