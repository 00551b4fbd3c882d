// Text that is only printed or thrown brings none of .NET's formatting into a kernel, though other text there is read.
// emits: Text_FromBytes
// never: NumberToString
// never: Int32ToDecStr
// never: EnumText
using System.Globalization;
using System.Text;

class Kernels
{
    record Reading(int Index, double Value, string Name);

    sealed class Lease(int[] owner) : IDisposable
    {
        public void Dispose() => owner[0]++;
    }

    sealed class LimitException(string message, int limit) : Exception(message)
    {
        public int Limit => limit;
    }

    static string Describe(string name, double x) => name + " is " + x + " at " + name.Length + ".";

    static void Check(string name, int n, double x)
    {
        if (n == 1) throw new ArgumentOutOfRangeException(nameof(n), $"{name} has {n,4} and {x:F2}");
        if (n == 2) throw new ArgumentException(Describe(name, x));
        if (n == 3) throw new LimitException(string.Format(CultureInfo.CurrentCulture, "{0} {1}", n, x), n);
        if (n == 4) throw new ArgumentException(FormattableString.Invariant($"{x}"));
    }

    [EntryPoint]
    static void Throws(string name, int[] a, double x)
    {
        using var lease = new Lease(a);
        Check(name, a[1], x);
        if (a[2] > 0) throw new InvalidOperationException("at " + x.ToString("R", CultureInfo.InvariantCulture));
        a[3] = (name + "!").GetHashCode();
    }

    [EntryPoint]
    static void Prints(string name, double[] x)
    {
        var line = new StringBuilder();
        foreach (double value in x) line.Append(value).Append($" {value:E} ");
        Console.WriteLine(line);
        Console.Error.WriteLine("{0} {1}", (DayOfWeek)x.Length, x[0]);
        Console.WriteLine(new Reading(x.Length, x[0], name));
    }
}
