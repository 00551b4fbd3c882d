using System.Xml.Linq;

/// <summary>A bar for each workload's speed-up, from 1x to the left or right on a logarithmic scale.</summary>
public sealed class Chart(string title)
{
    const int Width = 720, Left = 190, Right = 60, Top = 44, Bottom = 30, Step = 24, BarHeight = 16;
    const string Faster = "#2a78d6", Slower = "#d9622b", Ink = "#222", Grid = "#ddd";

    static readonly XNamespace Svg = "http://www.w3.org/2000/svg";

    readonly List<(string Name, double SpeedUp)> bars = [];

    public void Add(string name, double speedUp) => bars.Add((name, speedUp));

    public string ToSvg()
    {
        double[] powers = [0, .. bars.Select(bar => Math.Log2(bar.SpeedUp))];
        int lowest = (int)Math.Floor(powers.Min()), highest = (int)Math.Floor(powers.Max()) + 1;
        int bottom = Top + bars.Count * Step;
        double X(double power) => Math.Round(Left + (power - lowest) / (highest - lowest) * (Width - Left - Right), 1);

        XElement chart = Element("svg", ("width", Width), ("height", bottom + Bottom), ("font-family", "sans-serif"),
            ("font-size", 13), ("fill", Ink));
        chart.Add(Box(0, 0, Width, bottom + Bottom, "#fff"), Text(Width / 2, 24, "middle", title));
        for (int power = lowest; power <= highest; power++)
        {
            chart.Add(Box(X(power), Top - 4, 1, bottom - Top + 4, power == 0 ? Ink : Grid),
                Text(X(power), bottom + 18, "middle", power < 0 ? $"1/{1 << -power}" : $"{1 << power}x"));
        }
        int y = Top;
        foreach (var (name, speedUp) in bars.OrderByDescending(bar => bar.SpeedUp))
        {
            double from = Math.Min(X(0), X(Math.Log2(speedUp))), to = Math.Max(X(0), X(Math.Log2(speedUp)));
            chart.Add(Text(Left - 14, y + 13, "end", name),
                Box(from, y, Math.Round(to - from, 1), BarHeight, speedUp < 1 ? Slower : Faster),
                Text(to + 6, y + 13, "start", Report.Ratio(speedUp)));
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
