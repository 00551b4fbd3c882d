using System.Xml.Linq;

/// <summary>Bars for each workload's two speed-ups, from 1x to the left or right on a logarithmic scale.</summary>
public sealed class Chart(string title, params string[] legend)
{
    const int Width = 720, Left = 190, Right = 60, Top = 66, Bottom = 30, Step = 30, BarHeight = 12;
    const string Ink = "#222", Grid = "#ddd";

    static readonly string[] Colours = ["#2a78d6", "#d9622b"];
    static readonly XNamespace Svg = "http://www.w3.org/2000/svg";

    readonly List<(string Name, double[] SpeedUps)> rows = [];

    /// <param name="speedUps">In the order of the legend.</param>
    public void Add(string name, params double[] speedUps) => rows.Add((name, speedUps));

    public string ToSvg()
    {
        double[] powers = [0, .. rows.SelectMany(row => row.SpeedUps).Select(Math.Log2)];
        int lowest = (int)Math.Floor(powers.Min()), highest = (int)Math.Floor(powers.Max()) + 1;
        int bottom = Top + rows.Count * Step;
        double X(double power) => Math.Round(Left + (power - lowest) / (highest - lowest) * (Width - Left - Right), 1);

        XElement chart = Element("svg", ("width", Width), ("height", bottom + Bottom), ("font-family", "sans-serif"),
            ("font-size", 12), ("fill", Ink));
        chart.Add(Box(0, 0, Width, bottom + Bottom, "#fff"), Text(Width / 2, 24, "middle", title));
        for (int i = 0; i < legend.Length; i++)
        {
            int x = Left + i * (Width - Left - Right) / legend.Length;
            chart.Add(Box(x, 38, BarHeight, BarHeight, Colours[i]), Text(x + BarHeight + 6, 48, "start", legend[i]));
        }
        for (int power = lowest; power <= highest; power++)
        {
            chart.Add(Box(X(power), Top - 4, 1, bottom - Top + 4, power == 0 ? Ink : Grid),
                Text(X(power), bottom + 18, "middle", power < 0 ? $"1/{1 << -power}" : $"{1 << power}x"));
        }
        int y = Top;
        foreach (var (name, speedUps) in rows.OrderByDescending(row => row.SpeedUps[0]))
        {
            chart.Add(Text(Left - 14, y + BarHeight + 4, "end", name));
            for (int i = 0; i < speedUps.Length; i++)
            {
                double end = X(Math.Log2(speedUps[i])), from = Math.Min(X(0), end), to = Math.Max(X(0), end);
                chart.Add(Box(from, y + i * BarHeight, Math.Round(to - from, 1), BarHeight, Colours[i]),
                    Text(to + 6, y + i * BarHeight + 10, "start", Report.Ratio(speedUps[i])));
            }
            y += Step;
        }
        return $"{chart}\n";
    }

    static XElement Element(string name, params (string Name, object Value)[] attributes) =>
        new(Svg + name, attributes.Select(attribute => new XAttribute(attribute.Name, attribute.Value)));

    static XElement Box(double x, double y, double width, double height, string colour) =>
        Element("rect", ("x", x), ("y", y), ("width", width), ("height", height), ("fill", colour));

    static XElement Text(double x, double y, string anchor, string text)
    {
        XElement element = Element("text", ("x", x), ("y", y), ("text-anchor", anchor));
        element.Value = text;
        return element;
    }
}
