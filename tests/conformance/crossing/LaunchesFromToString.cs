using System;
using System.Globalization;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The host formats a kernel's new strings while it stores the results. A launch from there runs, unless it would wait
// for the one that it interrupts.
public class LaunchesFromToString : Case
{
    public sealed class Row
    {
        public int Count;
        public string? Label;
    }

    // The surest way into the formatting, since a ToString that uses statics runs in the kernel.
    sealed class Launching(Action launch) : CultureInfo("")
    {
        public override object? GetFormat(Type? type)
        {
            using (new CultureScope(InvariantCulture)) launch();
            return base.GetFormat(type);
        }
    }

    sealed class CultureScope : IDisposable
    {
        readonly CultureInfo outer = CultureInfo.CurrentCulture;

        public CultureScope(CultureInfo culture) => CultureInfo.CurrentCulture = culture;

        public void Dispose() => CultureInfo.CurrentCulture = outer;
    }

    [EntryPoint]
    static void Label(Row[] rows) => Parallel.For(0, rows.Length, i =>
    {
        rows[i].Count++;
        if (i % 1000 == 0) rows[i].Label = $"<{(double)i}>";
    });

    [EntryPoint]
    static void Name(Row row)
    {
        row.Count++;
        row.Label = $"{row.Count}";
    }

    public override void Check(HybRunner runner)
    {
        var label = runner.Bind(Label);
        var name = runner.Bind(Name);
        void LabelAndName(Row[] rows, Row named)
        {
            using (new CultureScope(new Launching(() => name(named)))) label(rows);
        }

        foreach (int count in new[] { 1, 50_000 })
        {
            Row[] rows = [.. Enumerable.Range(0, count).Select(_ => new Row())];
            var other = new Row();
            LabelAndName(rows, other);
            for (int i = 0; i < count; i += 1000) Expect.Same($"<{i}>", rows[i].Label, "a label");
            Expect.True(other.Count > 0 && other.Label == $"{other.Count}", "the inner launches");

            Expect.Throws<NotSupportedException>(() => LabelAndName(rows, rows[0]), "ToString", "'rows'");
            using (runner.KeepResident(rows))
                Expect.Throws<NotSupportedException>(() => LabelAndName(rows, rows[0]), "ToString");
            Expect.True(rows.All(row => row.Count == 3), "the other results");
        }
    }
}
