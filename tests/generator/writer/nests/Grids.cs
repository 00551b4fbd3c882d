namespace Generator;

/// <summary>
/// The arrays of a nest, made as they are needed. It keeps races out: in a parallel loop an array is only read, or
/// always has the loop's counter at one dimension. Any other dependence is welcome.
/// </summary>
sealed class Grids(Dice dice, List<Axis> axes)
{
    readonly Layout usual = AnyLayout(dice);
    readonly int hoisting = dice.Pick(0, 0, 30, 90);

    public List<Grid> All { get; } = [];

    /// <summary>The least chance that an old array is chosen where one fits.</summary>
    public int Reuse { get; set; }

    IEnumerable<Axis> Parallels => axes.Where(axis => axis.IsParallel);

    public Grid Add(string type, string[] extents, string content = "Numbers", string limit = "0",
        Layout? layout = null)
    {
        layout ??= dice.Percent(80) ? usual : AnyLayout(dice);
        if (layout > Layout.Stepped && extents.Length == 1) layout = Layout.Dense;
        if (layout > Layout.Jagged && extents.Length == 3) layout = Layout.Rectangle;
        All.Add(new Grid(dice.Name("a"), type, extents, layout.Value, content, limit));
        return All[^1];
    }

    public Grid TwinOf(Grid grid)
    {
        All.Add(grid with { Name = dice.Name("a"), Original = grid.Root });
        return All[^1];
    }

    /// <summary>An old or a new array that may be accessed at all of these places.</summary>
    public Grid Choose(string type, bool writes, params Subscript[][] places)
    {
        string[] extents = [.. places[0].Select(index => index.Extent)];
        Grid[] fitting = [.. All.Where(grid => grid.Content == "Numbers" && grid.Extents.SequenceEqual(extents) &&
            Slot.IsReal(grid.Type) == Slot.IsReal(type) && places.All(place => Permits(grid, place, writes)))];
        if (fitting.Length > 0 && dice.Percent(Math.Max(Reuse, writes ? 50 : 35)))
            return dice.Percent(20) ? TwinOf(dice.Pick(fitting)) : dice.Pick(fitting);
        string stored = dice.Percent(88) ? type
            : Slot.IsReal(type) ? dice.Pick("Half", "Half", "float")
            : dice.Pick("byte", "short");
        return Add(stored, extents);
    }

    public bool Permits(Grid grid, Subscript[] indices, bool writes) => Parallels.All(axis =>
        !axis.Claims.TryGetValue(grid.Root, out int dimension) ? !writes || indices.Contains(axis.Counter)
        : dimension < 0 ? !writes
        : indices[dimension] == axis.Counter);

    public Slot Read(string type, params Subscript[] indices) => At(Choose(type, writes: false, indices), indices);

    /// <summary>An element of a new array of integers.</summary>
    public string Table(string content, string limit, params Subscript[] indices) =>
        At(Add("int", [.. indices.Select(index => index.Extent)], content, limit), indices).Text;

    /// <param name="isGuarded">The indices are only valid where the element is used.</param>
    public Slot At(Grid grid, Subscript[] indices, bool writes = false, bool isGuarded = false)
    {
        if (!Permits(grid, indices, writes)) throw new InvalidOperationException($"{grid.Name} would have a race.");
        foreach (Axis axis in Parallels)
        {
            int dimension = writes ? Array.IndexOf(indices, axis.Counter) : -1;
            if (axis.Claims.TryAdd(grid.Root, dimension) && writes) grid.Owners.Add(dimension);
        }
        string[] texts = [.. indices.Select(index => index.Text)];
        string? hoisted = !isGuarded && dice.Percent(hoisting) ? Hoisted(grid, indices, texts) : null;
        string plain = grid.IsFlat && dice.Percent(5)
            ? $"ElementAt({grid.Name}, {grid.Offset(texts)})"
            : grid.Element(texts);
        return new Slot(hoisted ?? plain, grid.Type);
    }

    static Layout AnyLayout(Dice dice) => dice.Pick(
        Layout.Dense, Layout.Dense, Layout.Dense, Layout.Dense, Layout.Strided, Layout.Strided, Layout.Stepped,
        Layout.Rectangle, Layout.Rectangle, Layout.Jagged, Layout.Jagged, Layout.Matrix, Layout.View);

    // Through a row, a second counter or a pointer that is set up ahead of the innermost loop that matters.
    string? Hoisted(Grid grid, Subscript[] indices, string[] texts)
    {
        int depth = indices.Max(index => index.Depth), moving = Array.FindIndex(indices, index => index.Depth == depth);
        if (depth < 0 || indices.Count(index => index.Depth == depth) > 1 ||
            axes.Skip(depth).Any(each => each.IsParallel))
            return null;
        Axis axis = axes[depth];
        string? row = moving == indices.Length - 1 ? grid.Row(texts[..^1]) : null;
        if (axis.Progress is var (first, step) && indices[moving] == axis.Counter && grid.IsFlat && dice.Percent(50))
        {
            string cursor = dice.Name("o");
            if (row is not null && dice.Percent(30))
            {
                axis.Pins.Add($"fixed ({grid.Type}* {cursor}Row = {row})\n");
                axis.Before.Add(Code.Statement($"{grid.Type}* {cursor} = {cursor}Row + ({first});", cursor));
                axis.Steps.Add(new Code($", {cursor} += {step}", ""));
                return $"{cursor}[0]";
            }
            string start = grid.Offset(texts.Select((text, dimension) => dimension == moving ? first : text));
            axis.Before.Add(Code.Statement($"int {cursor} = {start};", cursor));
            axis.Steps.Add(new Code($", {cursor} += {(step == 1 ? "" : $"{step} * ")}{grid.Stride(moving)}", ""));
            return $"{grid.Name}[{cursor}]";
        }
        if (row is null) return null;
        string name = dice.Name("row");
        axis.Before.Add(Code.Statement($"var {name} = {row};", name));
        return $"{name}[{texts[^1]}]";
    }
}
