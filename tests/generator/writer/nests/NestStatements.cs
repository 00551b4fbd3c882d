namespace Generator;

/// <summary>The bodies of a nest's loops: maps, reductions, scans, products, local arrays and atomics.</summary>
sealed class NestStatements
{
    readonly Dice dice;
    readonly List<Axis> axes;
    readonly Grids grids;
    readonly NestLoops loops;
    readonly NestValues values;
    readonly NearMisses misses;
    readonly string type;

    public NestStatements(Dice dice, List<Axis> axes, Grids grids, NestLoops loops)
    {
        (this.dice, this.axes, this.grids, this.loops) = (dice, axes, grids, loops);
        values = new NestValues(dice, axes, grids);
        misses = new NearMisses(dice, axes, grids, values);
        type = dice.Pick("float", "float", "float", "float", "double", "int", "int", "long");
    }

    /// <summary>Some statements, whose loops are nested at most so deep.</summary>
    public Code Body(int depth, int count) => Scoped(() =>
        Code.Join(Enumerable.Range(0, count).Select(place => Statement(depth, count > 1, place + 1 == count))));

    Code Statement(int depth, bool hasNeighbours, bool isLast) => dice.Weighted(
        (depth == 0 ? 10 : 0, () => misses.Around(Store(), type)),
        (depth == 0 ? 1 : 0, Atomic),
        (depth > 0 && hasNeighbours ? 2 : 0, () =>
            !isLast && dice.Percent(50) ? Declare(values.Value(type), type) : Store()),
        (depth == 0 ? 0 : depth == 1 ? 8 : 20, () =>
            loops.Inner(Extent(), _ => Body(depth - 1, dice.Pick(1, 1, 1, 2)), mayBeParallel: true)),
        (depth > 0 ? 8 : 0, () => Reduction(depth, mustStore: isLast)),
        (depth > 0 ? 3 : 0, () => ReductionInMemory(depth)),
        (depth > 0 ? 1 : 0, Scan),
        (depth > 0 ? 1 : 0, LocalArray));

    /// <summary>Within loops over the batch, if there is one, and over none, one or both sides of the result.</summary>
    public Code Product(string columns)
    {
        Subscript[] batch = [.. axes.Select(axis => axis.Counter).Where(counter => counter.Extent == "q")];
        Subscript[] sides = [.. axes.Select(axis => axis.Counter).Except(batch)];
        if (sides.Length == 0) return loops.Inner("n", _ => Product(columns), mayBeParallel: true);
        if (sides.Length == 1 && dice.Percent(55))
            return loops.Inner(columns, _ => Product(columns), mayBeParallel: true);

        Subscript i = sides[0];
        bool isTransposed = dice.Percent(15), isMinPlus = dice.Percent(15);
        Grid? result = null;
        Slot Result(Subscript j)
        {
            Subscript[] indices = isTransposed ? [.. batch, j, i] : [.. batch, i, j];
            return grids.At(result ??= grids.Choose(type, writes: true, indices), indices, writes: true);
        }
        Code Factor(Subscript row, Subscript column)
        {
            Subscript[] indices = [.. dice.Percent(80) ? batch : [], .. values.Shuffled([row, column], 70)];
            return new($"{grids.Read(type, indices).As(type)}");
        }
        Code Accumulate(Slot sum, Code left, Code right) => misses.Around(isMinPlus
            ? sum.Assign("=", new($"Math.Min({sum.As(type)}, {left} + {right})"), type)
            : sum.Assign(dice.Pick("+=", "+=", "+=", "-="), dice.Weighted<Code>(
                (6, () => new($"{left} * {right}")),
                (2, () => new($"{values.Scalar(type)} * {left} * {right}")),
                (1, () => new($"({left} - {right}) * ({left} - {right})"))), type), type);
        Code Finish(Slot to, Slot sum) => to.Assign(dice.Pick("=", "=", "+="), dice.Weighted<Code>(
            (to == sum ? 0 : 3, () => new($"{sum.As(type)}")),
            (1, () => new($"{values.Scalar(type)} * {sum.As(type)} + {values.Scalar(type)} * {to.As(type)}")),
            (1, () => new($"Math.Max({sum.As(type)} + {values.Load(type)}, 0)"))), type);
        Code Perhaps(int chance, Func<Code> make) => dice.Percent(chance) ? make() : new($"");
        Code Start(Subscript j) => Result(j).Assign(dice.Pick("=", "*="), values.Scalar(type), type);

        if (sides is [_, var j])
        {
            Slot to = Result(j), sum = dice.Percent(70) ? new(dice.Name("sum"), type) : to;
            string first = isMinPlus || dice.Percent(20) ? to.As(type) : "0";
            Code start = sum == to
                ? Perhaps(60, () => Start(j))
                : Code.Statement($"{type} {sum.Text} = {first};", sum.Text);
            Code loop = loops.Inner("p", k => Accumulate(sum, Factor(i, k), Factor(k, j)));
            return Code.Join([start, loop, Perhaps(sum == to ? 20 : 100, () => Finish(to, sum))]);
        }
        return Code.Join([
            Perhaps(50, () => loops.Inner(columns, Start, mayBeParallel: true)),
            loops.Inner("p", k => Scoped(() =>
            {
                Code ahead = Perhaps(50, () => Declare(Factor(i, k), type));
                Code? left = ahead.Declares is { } name ? new($"{name}") : null;
                Code Update(Subscript j) => Accumulate(Result(j), left ?? Factor(i, k), Factor(k, j));
                return Code.Join([ahead, loops.Inner(columns, Update, mayBeParallel: true)]);
            })),
            Perhaps(25, () => loops.Inner(columns, j => Finish(Result(j), Result(j)), mayBeParallel: true))]);
    }

    /// <summary>Each iteration holds an element of its own against the same row of others.</summary>
    public Code AllPairs() => Scoped(() =>
    {
        Subscript i = axes[^1].Counter;
        Code own = Declare(values.Load(type), type);
        var sum = new Slot(dice.Name("sum"), type);
        Code loop = loops.Inner(dice.Pick("m", "m", "n"), j =>
        {
            string Other() => grids.Read(type, j).As(type);
            Code add = sum.Assign("+=", new($"({Other()} - {own.Declares}) * {Other()}"), type);
            return misses.Around(dice.Percent(40) ? new($"if ({j.Text} != {i.Text}){Code.Block(add)}\n") : add, type);
        });
        return Code.Join([own, Code.Statement($"{type} {sum.Text} = 0;", sum.Text), loop, Keep(sum)]);
    });

    /// <summary>The kernel's own thread sums the last array that was stored to, for the loop that follows.</summary>
    public Code AfterSerialSum(Func<Code> next) => Scoped(() =>
    {
        Grid? grid = grids.All.FindLast(each => each is { Content: "Numbers", Owners.Count: > 0, Extents.Length: 1 });
        if (grid is null) return next();
        Code start = Declare(new($"0"), type);
        (Slot sum, string j) = (values.Locals[^1], dice.Name("j"));
        string term = new Slot(grid.Element([j]), grid.Type).As(type);
        Code fold = sum.Assign("=", new($"{dice.Pick($"{sum.Text} + {term}", $"Math.Max({sum.Text}, {term})")}"), type);
        return Code.Join([start, Code.Statement($"for (int {j} = 0; {j} < {grid.Extents[0]}; {j}++){Code.Block(fold)}"),
            next()]);
    });

    Code Scoped(Func<Code> make)
    {
        int known = values.Locals.Count;
        Code code = make();
        values.Locals.RemoveRange(known, values.Locals.Count - known);
        return code;
    }

    Code Declare(Code value, string ofType)
    {
        string name = dice.Name("v");
        values.Locals.Add(new(name, ofType));
        return Code.Statement($"{ofType} {name} = {value};", name);
    }

    // The sizes n and m may be large together; p is mostly short.
    string Extent() => axes.Count(axis => axis.Counter.Extent is "n" or "m") < 2
        ? dice.Pick("m", "m", "m", "m", "m", "m", "m", "n", "p", "4")
        : axes.Exists(axis => axis.Counter.Extent == "p")
            ? dice.Pick("q", "3", "4")
            : dice.Pick("p", "p", "p", "p", "3", "8");

    Slot Target(string ofType, Subscript[] indices) =>
        grids.At(grids.Choose(ofType, writes: true, indices), indices, writes: true);

    Subscript[] Own() => values.Counters(axis => axis.IsParallel, 100);

    Code Keep(Slot local) =>
        Target(local.Type, Own()).Assign(dice.Pick("=", "=", "+="), new($"{local.Text}"), local.Type);

    Code Store()
    {
        Subscript[] indices = Own();
        Slot target = Target(type, indices);
        Code Transposed() => new($"{grids.Read(type, [.. indices[..^2], indices[^1], indices[^2]]).As(type)}");
        Code value = dice.Weighted(
            (6, () => values.Value(type, dice.Pick(1, 1, 2))),
            (3, () => values.Stencil(type, indices)),
            (indices.Length > 1 ? 2 : 0, Transposed));
        return AtTimesConditional(target.Assign(dice.Pick("=", "=", "=", "+="), value, type));
    }

    Code AtTimesConditional(Code statement) =>
        dice.Percent(12) ? Code.Statement($"if ({values.Condition(type)}){Code.Block(statement)}") : statement;

    Code Loops(int depth, Func<Code> body) =>
        loops.Inner(Extent(), _ =>
            depth > 1 && dice.Percent(30) ? Loops(depth - 1, body) : misses.Around(body(), type));

    Code Term() => axes.Count > 1 && axes[^1].Trips is not ("n" or "m") && dice.Percent(30)
        ? values.Tap(type)
        : values.Value(type);

    Code Fold(Slot total) => AtTimesConditional(dice.Weighted(
        (10, () => total.Assign(dice.Pick("+=", "+=", "+=", "-="), Term(), type)),
        (Slot.IsReal(type) ? 0 : 4, () => total.Assign(dice.Pick("^=", "^=", "|=", "&="), Term(), type)),
        (1, () => total.Assign("*=", Slot.IsReal(type) ? new($"1 + {Term()} / 64") : new Code($"{Term()} | 1"), type)),
        (3, () => total.Assign("=", new($"Math.{dice.Pick("Min", "Max")}({total.As(type)}, {Term()})"), type)),
        // These two only look like reductions.
        (1, () => total.Assign("=", new($"{Term()} - {total.As(type)}"), type)),
        (1, () =>
            total.Assign("=", new($"{total.As(type)} {(Slot.IsReal(type) ? "/ 2" : "* 31")} + {Term()}"), type))));

    Code Reduction(int depth, bool mustStore)
    {
        var results = new List<Slot>();
        var starts = new List<Code>();
        string Local(string stem, string ofType, string start, params string[] members)
        {
            string name = dice.Name(stem);
            starts.Add(Code.Statement($"{ofType} {name} = {start};", name));
            results.AddRange(members.Length == 0
                ? [new(name, ofType)]
                : members.Select(member => new Slot($"{name}.{member}", type)));
            return name;
        }
        Func<Code> Plain()
        {
            string start = dice.Percent(75) ? dice.Pick("0", "0", "1") : values.Load(type).Text;
            var total = new Slot(Local("total", type, start), type);
            return () => Fold(total);
        }
        Func<Code> Best()
        {
            string test = dice.Pick("<", "<=", ">", ">=");
            string best = Local("best", type, $"{type}.{(test[0] == '<' ? "MaxValue" : "MinValue")}");
            string? at = dice.Percent(70) ? Local("at", "int", "-1") : null;
            return () => Scoped(() =>
            {
                Code term = Declare(Term(), type);
                string value = values.Locals[^1].Text;
                string position = at is null ? "" : $"{at} = {axes[^1].Counter.Text};\n";
                Code update = Code.Block(new($"{best} = {value};\n{position}"));
                return Code.Join([term, Code.Statement($"if ({value} {test} {best}){update}")]);
            });
        }
        Func<Code> Count()
        {
            string count = Local("count", "int", "0");
            return () => Code.Statement($"if ({values.Condition(type)}) {count}++;");
        }
        Func<Code> InStruct()
        {
            string moments = Local("moments", $"Moments<{type}>", "default", "Sum", "Squares");
            return () => dice.Percent(50)
                ? Code.Statement($"{moments}.Add({Term()});")
                : Code.Statement($"{moments} += {Term()};");
        }
        Func<Code>[] folds = [.. Enumerable.Range(0, dice.Pick(1, 1, 1, 2, 3))
            .Select(_ => dice.Weighted((8, Plain), (3, Best), (1, Count), (1, InStruct)))];
        Code loop = Loops(depth, () => Code.Join(folds.Select(fold => fold())));
        values.Locals.AddRange(results);
        return Code.Join([.. starts, loop, .. results.Where(_ => mustStore || dice.Percent(40)).Select(Keep)]);
    }

    // One of the inner counters, at least, is not among the indices: a sum along rows or along columns.
    Code ReductionInMemory(int depth)
    {
        int outside = axes.Count;
        return Loops(depth, () =>
        {
            Axis along = dice.PickFrom(axes.Skip(outside));
            return Fold(Target(type, [.. Own().Where(index => index != along.Counter)]));
        });
    }

    Code Scan()
    {
        var carry = new Slot(dice.Name("carry"), type);
        Code loop = Loops(1, () =>
            dice.Percent(70) ? Code.Join([Fold(carry), Keep(carry)]) : Code.Join([Keep(carry), Fold(carry)]));
        return new($"{Code.Statement($"{type} {carry.Text} = 0;", carry.Text)}{loop}");
    }

    Code LocalArray()
    {
        (string name, string length) = (dice.Name("local"), dice.Pick("3", "4", "8"));
        // A stackalloc in a serial loop would use more of the stack in each iteration.
        Code declaration = Code.Statement(axes[^1].IsParallel && dice.Percent(80)
            ? (FormattableString)$"Span<{type}> {name} = stackalloc {type}[{length}];"
            : $"var {name} = new {type}[{length}];", name);
        Slot At(string index) => new($"{name}[{index}]", type);
        Code fill = dice.Weighted(
            (2, () => loops.Inner(length, k => At(k.Text).Assign("=", values.Value(type), type))),
            (2, () => loops.Inner(Extent(), _ => loops.Inner(length, k => Fold(At(k.Text))))),
            (1, () => Loops(1, () => Fold(At($"{axes[^1].Counter.Text} % {length}")))),
            (1, () => Loops(1, () => Fold(At(grids.Table("Indices", length, values.Innermost()))))));
        Code use = dice.Percent(50)
            ? loops.Inner(length, k => Keep(At(k.Text)))
            : Loops(1, () => Keep(At($"{axes[^1].Counter.Text} % {length}")));
        return Code.Join([declaration, fill, use]);
    }

    // Sums of zeros and ones are exact in floating point too, so their order does not show.
    Code Atomic()
    {
        string Shared(string ofType, string extent, string content) =>
            grids.Add(ofType, [extent], content, layout: Layout.Dense).Name;
        if (dice.Percent(30) && axes.TrueForAll(axis => axis.Trips == axis.Counter.Extent))
        {
            string list = Shared("int", $"steps * {string.Join(" * ", axes.Select(axis => axis.Trips))}", "Tickets");
            string ticket = $"Interlocked.Increment(ref {Shared("int", "1", "Totals")}[0]) - 1";
            string item = $"{axes[0].Counter.Text} * 1000 + {axes[^1].Counter.Text}";
            return Code.Statement($"if ({values.Condition(type)}) {list}[{ticket}] = {item};");
        }
        string bins = dice.Pick("1", "16", "256", "20000", "m");
        string bin = bins == "1" ? "0"
            : axes.Find(axis => axis.Counter.Extent == bins)?.Counter.Text ??
                grids.Table("Indices", bins, values.Innermost());
        string place = $"ref {Shared(type, bins, "Totals")}[{bin}]";
        string call = dice.Pick("Interlocked.Add", "Interlocked.Add", "Interlocked.Or", "CUDAIntrinsics.AtomicMax");
        return AtTimesConditional(Slot.IsReal(type)
            ? Code.Statement($"CUDAIntrinsics.AtomicAdd({place}, ({type})({values.Load("int")} & 1));")
            : Code.Statement($"{call}({place}, {values.Value(type)});"));
    }

    public Code Atomics() =>
        Scoped(() => dice.Percent(70) ? Loops(1, Atomic) : Code.Join([Reduction(1, mustStore: true), Atomic()]));
}
