namespace Generator;

/// <summary>Strided has a parameter for the stride of each dimension but the last, and Stepped for that too.</summary>
enum Layout { Dense, Strided, Stepped, Rectangle, Jagged, Matrix, View }

/// <summary>An index from 0 to below its extent, which is a sum of products of the sizes.</summary>
/// <param name="Depth">That of the innermost loop on which it depends.</param>
sealed record Subscript(string Text, string Extent, int Depth);

/// <summary>An element or a local.</summary>
sealed record Slot(string Text, string Type)
{
    public static bool IsReal(string type) => type is "float" or "double" or "Half";

    public string As(string type) => type == Type ? Text : $"({type}){Text}";

    public Code Assign(string operation, Code value, string type) => type == Type
        ? Code.Statement($"{Text} {operation} {value};")
        : Code.Statement($"{Text} {operation} ({Type})({value});");
}

/// <summary>A loop that is being written.</summary>
sealed class Axis(Subscript counter)
{
    public Subscript Counter => counter;

    public string Trips { get; init; } = counter.Extent;

    public bool IsParallel { get; init; }

    /// <summary>It leaves out the first and the last index.</summary>
    public bool IsInterior { get; init; }

    /// <summary>Its first index and its step, if other counters can be stepped with it.</summary>
    public (string First, int Step)? Progress { get; init; }

    /// <summary>The element of a sparse or ragged row that the loop is at.</summary>
    public Slot? Entry { get; init; }

    public List<Code> Before { get; } = [];

    public List<Code> Steps { get; } = [];

    public List<string> Pins { get; } = [];

    /// <summary>
    /// For a parallel loop, the dimension of each array that only its counter indexes; -1 if it is only read.
    /// </summary>
    public Dictionary<Grid, int> Claims { get; } = [];
}

/// <summary>An array parameter of one to three dimensions. Its content is a member of the checker's Content.</summary>
sealed record Grid(string Name, string Type, string[] Extents, Layout Layout, string Content, string Limit)
{
    /// <summary>The parameter that may be the same array.</summary>
    public Grid? Original { get; init; }

    /// <summary>The dimensions that some parallel loop divides among its iterations. Twins share them.</summary>
    public HashSet<int> Owners { get; } = [];

    public Grid Root => Original ?? this;

    public bool IsFlat => Layout <= Layout.Stepped;

    int StrideParameters =>
        Layout switch { Layout.Strided => Extents.Length - 1, Layout.Stepped => Extents.Length, _ => 0 };

    public Code Parameters()
    {
        string type = Layout switch
        {
            Layout.Rectangle => $"{Type}[{new string(',', Extents.Length - 1)}]",
            Layout.Jagged => Type + string.Concat(Extents.Select(_ => "[]")),
            Layout.Matrix or Layout.View => $"{Layout}<{Type}>",
            _ => $"{Type}[]",
        };
        var shape = new Either("", $"[Shape(\"{string.Join(',', Extents)}\", Content.{Content}, \"{Limit}\", " +
            $"{Owners.Sum(dimension => 1 << dimension)}, \"{Original?.Name}\")] ");
        var strides = Enumerable.Range(0, StrideParameters).Select(dimension => $"int {Stride(dimension)}, ");
        return new Code($"{shape}{type} {Name}, {string.Concat(strides)}");
    }

    public string Stride(int dimension) => dimension < StrideParameters
        ? $"{Name}Stride{dimension}"
        : string.Join(" * ", Extents[(dimension + 1)..].Select(Enclose).DefaultIfEmpty("1"));

    /// <summary>In a flat array, of an element or of the row that the indices lead to.</summary>
    public string Offset(IEnumerable<string> indices) => string.Join(" + ", indices
        .Select((index, dimension) => Stride(dimension) == "1" ? index : $"{Enclose(index)} * {Stride(dimension)}")
        .DefaultIfEmpty("0"));

    public string Element(string[] indices) => Layout switch
    {
        Layout.Jagged => Name + string.Concat(indices.Select(index => $"[{index}]")),
        _ when IsFlat => $"{Name}[{Offset(indices)}]",
        _ => $"{Name}[{string.Join(", ", indices)}]",
    };

    /// <summary>The array or span that the last index selects from, if there is one.</summary>
    public string? Row(string[] leading) => Layout switch
    {
        Layout.Jagged => Element(leading),
        Layout.Dense or Layout.Strided => $"{Name}.AsSpan({Offset(leading)}, {Extents[^1]})",
        Layout.Matrix => $"{Name}.Row({leading[0]})",
        _ => null,
    };

    static string Enclose(string text) => text.All(char.IsLetterOrDigit) ? text : $"({text})";
}
