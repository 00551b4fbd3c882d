namespace Generator;

/// <summary>Writes the loops of a nest. Each has a counter that stays within an extent.</summary>
sealed class NestLoops(Dice dice, List<Axis> axes, Grids grids)
{
    enum Range { Whole, Interior, Inclusive, Descending, Stepped, Chunked, Lower, Upper, Sparse, Ragged }

    static readonly Either ParallelFor = new("Parallel.For", "Iterations.For");
    static readonly Either Parallel2DFor = new("Parallel2D.For", "Iterations.For");
    // A twin runs too briefly for the JIT to come back to it.
    static readonly Either Optimised = new("", "[MethodImpl(MethodImplOptions.AggressiveOptimization)] ");

    readonly Dictionary<string, Range> usualRanges = [];
    readonly int nesting = dice.Pick(0, 0, 0, 0, 0, 70), oddRanges = dice.Pick(0, 0, 40, 40, 80);

    /// <summary>The trip count of each loop, with those around it.</summary>
    public List<string> Work { get; } = [];

    /// <summary>The outermost loop, over one extent or two.</summary>
    public Code Outer(string[] extents, Func<Code> body)
    {
        bool isInterior = dice.Percent(15);
        Axis[] own = [.. extents.Select((extent, depth) =>
            new Axis(new(dice.Name("i"), extent, depth)) { IsParallel = true, IsInterior = isInterior })];
        Code inside = Inside(own, body);
        if (dice.Percent(50)) Array.Reverse(own);
        (string i, string j, string width) = (own[0].Counter.Text, own[^1].Counter.Text, own[^1].Counter.Extent);
        if (own.Length == 2 && !isInterior && dice.Percent(20))
            return Parallel($"0, {extents[0]} * {extents[1]}", "cell",
                new($"int {i} = cell / {width}, {j} = cell % {width};\n{inside}"));
        if (own.Length == 2)
        {
            string bounds = $"{Bounds(own[0])}, {Bounds(own[1])}";
            return Code.Statement($"{Parallel2DFor}({bounds}, {Optimised}({j}, {i}) =>{Code.Block(inside)});");
        }
        if (isInterior || dice.Percent(92)) return Parallel(Bounds(own[0]), i, inside);
        return Parallel($"0, ({width} + 3) / 4", "chunk",
            new($"for (int {i} = chunk * 4; {i} < Math.Min(chunk * 4 + 4, {width}); {i}++){Code.Block(inside)}\n"));
    }

    /// <param name="mayBeParallel">
    /// The body assigns no local from outside, and has the counter in what it stores to.
    /// </param>
    public Code Inner(string extent, Func<Subscript, Code> body, bool mayBeParallel = false)
    {
        var counter = new Subscript(dice.Name("j"), extent, axes.Count);
        // Neighbouring loops mostly have one range, so that they can be fused.
        if (!usualRanges.ContainsKey(extent) || dice.Percent(15)) usualRanges[extent] = AnyRange(extent);
        if (!mayBeParallel || axes.Count(axis => axis.IsParallel) == 3 || !dice.Percent(nesting))
            return Serial(counter, usualRanges[extent], () => body(counter));
        var axis = new Axis(counter) { IsParallel = true, IsInterior = usualRanges[extent] == Range.Interior };
        Code inside = Inside([axis], () => body(counter));
        return Parallel(Bounds(axis), counter.Text, inside);
    }

    static Code Parallel(string bounds, string counter, Code body) =>
        Code.Statement($"{ParallelFor}({bounds}, {Optimised}({counter}) =>{Code.Block(body)});");

    Range AnyRange(string extent) =>
        char.IsDigit(extent[0]) ? dice.Pick(Range.Whole, Range.Whole, Range.Whole, Range.Inclusive, Range.Descending)
        : axes.Exists(axis => axis.Counter.Extent == extent) && dice.Percent(60) ? dice.Pick(Range.Lower, Range.Upper)
        : !dice.Percent(oddRanges) ? Range.Whole
        : dice.Pick([Range.Interior, Range.Sparse, .. Enum.GetValues<Range>()]);

    Code Serial(Subscript counter, Range range, Func<Code> body)
    {
        (string j, string extent) = (counter.Text, counter.Extent);
        Subscript outer = (axes.Find(axis => axis.Counter.Extent == extent) ?? dice.PickFrom(axes)).Counter;
        if (range is Range.Sparse or Range.Ragged) return Loaded(counter, outer, range == Range.Sparse, body);
        int chunk = dice.Pick(4, 16, 32);
        (string first, int step) = range switch
        {
            Range.Interior => ("1", 1),
            Range.Descending => ($"{extent} - 1", -1),
            Range.Stepped => (dice.Pick("0", "1", $"{outer.Text} % 2"), dice.Pick(2, 2, 3)),
            Range.Chunked => ($"{j}First", 1),
            Range.Upper => (outer.Text + dice.Pick("", " + 1"), 1),
            _ => ("0", 1),
        };
        var axis = new Axis(counter) { IsInterior = range == Range.Interior, Progress = (first, step) };
        Code inside = Inside([axis], body);
        string test = range switch
        {
            Range.Interior => $"< {Length(extent)} - 1",
            Range.Inclusive => $"<= {Length(extent)} - 1",
            Range.Descending => ">= 0",
            Range.Chunked => $"< Math.Min({first} + {chunk}, {extent})",
            Range.Lower when outer.Extent == extent => $"{dice.Pick("<", "<=")} {outer.Text}",
            Range.Lower => dice.Pick($"< Math.Min({outer.Text}, {extent})", $"<= {outer.Text} && {j} < {extent}"),
            _ => $"< {Length(extent)}",
        };
        Code loop = For(axis, $"int {j} = {first}; {j} {test}; {j} += {step}", inside);
        return range != Range.Chunked
            ? loop
            : Code.Statement($"for (int {first} = 0; {first} < {extent}; {first} += {chunk}){Code.Block(loop)}");
    }

    // Over a row of a sparse matrix, in which a column may come twice, or of a ragged one.
    Code Loaded(Subscript counter, Subscript row, bool isSparse, Func<Code> body)
    {
        (string j, string type) = (counter.Text, dice.Pick("int", "short"));
        if (!isSparse)
        {
            Grid rows = grids.Add(type, [row.Extent, counter.Extent], "Ragged", layout: Layout.Jagged);
            string items = $"{rows.Name}[{row.Text}]";
            var ragged = new Axis(counter) { Entry = new($"{items}[{j}]", type), Progress = ("0", 1) };
            return For(ragged, $"int {j} = 0; {j} < {items}.Length; {j}++", Inside([ragged], body));
        }
        string count = $"{row.Extent} * p", entry = $"{j}Entry";
        string starts = grids.Add("int", [$"{row.Extent} + 1"], "Starts", count, Layout.Dense).Name;
        string columns = grids.Add("int", [count], "Targets", counter.Extent, Layout.Dense).Name;
        string entries = grids.Add(type, [count], "Entries", layout: Layout.Dense).Name;
        var axis = new Axis(counter) { Trips = "p", Entry = new($"{entries}[{entry}]", type) };
        Code inside = new($"{Code.Statement($"int {j} = {columns}[{entry}];", j)}{Inside([axis], body)}");
        return For(axis, $"int {entry} = {starts}[{row.Text}]; {entry} < {starts}[{row.Text} + 1]; {entry}++", inside);
    }

    static Code For(Axis axis, string head, Code body)
    {
        Code loop =
            Code.Join([.. axis.Before, Code.Statement($"for ({head}{Code.Join(axis.Steps)}){Code.Block(body)}")]);
        return axis.Pins.Count == 0
            ? loop
            : Code.Statement($"unsafe{Code.Block(new($"{string.Concat(axis.Pins)}{Code.Block(loop)}\n"))}");
    }

    Code Inside(Axis[] own, Func<Code> body)
    {
        axes.AddRange(own);
        Work.Add(string.Join(" * ", axes.Select(axis => axis.Trips)));
        Code inside = body();
        axes.RemoveRange(axes.Count - own.Length, own.Length);
        return inside;
    }

    string Bounds(Axis axis) =>
        axis.IsInterior ? $"1, {Length(axis.Counter.Extent)} - 1" : $"0, {Length(axis.Counter.Extent)}";

    string Length(string extent) =>
        grids.All.Find(grid => grid.Extents.Contains(extent) && grid.Layout == Layout.Rectangle) is { } rectangle &&
            dice.Percent(30)
            ? $"{rectangle.Name}.GetLength({Array.IndexOf(rectangle.Extents, extent)})"
            : extent;
}
