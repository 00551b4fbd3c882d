using System.Globalization;
using System.Text;

/// <summary>Prints Markdown as the figures come in, with columns that line up in a terminal too.</summary>
public sealed class Report
{
    readonly StringBuilder text = new();
    (string Title, int Width)[] columns = [];
    bool isHeadDue;

    static Report() => CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;

    public string Markdown => text.ToString();

    public bool HasFailures { get; private set; }

    public static string Time(double? milliseconds) => milliseconds switch
    {
        null => "",
        < 1 => $"{milliseconds:F4}",
        < 10 => $"{milliseconds:F3}",
        _ => $"{milliseconds:F1}",
    };

    public static string Ratio(double? ratio) => ratio switch
    {
        null => "",
        < 0.1 => $"{ratio:G2}x",
        _ => $"{ratio:F2}x",
    };

    public void Line(string line)
    {
        Console.WriteLine(line);
        text.Append(line).Append('\n');
    }

    /// <summary>Starts a table, which is left out unless it gets a row. A negative width aligns to the left.</summary>
    public void Table(params (string Title, int Width)[] columns) => (this.columns, isHeadDue) = (columns, true);

    public void Row(params string[] cells)
    {
        if (isHeadDue)
        {
            isHeadDue = false;
            Line("");
            Row([.. columns.Select(column => column.Title)]);
            Row([.. columns.Select(column => (column.Width < 0 ? "-" : ":").PadLeft(Math.Abs(column.Width), '-'))]);
        }
        IEnumerable<string> padded = cells.Zip(columns,
            (cell, column) => column.Width < 0 ? cell.PadRight(-column.Width) : cell.PadLeft(column.Width));
        Line($"| {string.Join(" | ", padded)} |");
    }

    public void Targets() => Table(("Work", -40), ("Target", -48), ("Measured", -56), ("Result", -7));

    public void Target(string work, string target, string measured, bool isMet) =>
        Row(work, target, measured, isMet ? "met" : "missed");

    public void Fail(string name, Exception failure)
    {
        HasFailures = true;
        Console.Error.WriteLine($"FAILED {name}: {(failure is InvalidDataException ? failure.Message : failure)}");
    }

    /// <summary>A benchmark that fails does not stop the others.</summary>
    public void Attempt(string name, Action benchmark)
    {
        try
        {
            benchmark();
        }
        catch (Exception failure)
        {
            Fail(name, failure);
        }
        // So that the next one does not pay for these arrays.
        GC.Collect();
    }
}
