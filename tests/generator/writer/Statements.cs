namespace Generator;

/// <summary>Makes statements. Every loop ends after a few rounds, whatever its body does.</summary>
/// <param name="dice">The kernel's choices.</param>
/// <param name="danger">The weight of what is likely to throw.</param>
/// <param name="depth">Of expressions.</param>
sealed class Statements(Dice dice, int danger, int depth)
{
    const int MostLoopDepth = 2;

    readonly Expressions expressions = new(dice, danger);

    /// <summary>Some statements, and then one that lets the host see their variables.</summary>
    public Code List(Scope scope, int count, int nesting) =>
        Code.Join([Declaring(ref scope, count, nesting), Result(scope)]);

    /// <summary>Some statements, whose variables are added to the scope.</summary>
    public Code Declaring(ref Scope scope, int count, int nesting)
    {
        var lines = new List<Code>();
        for (int line = 0; line < count; line++)
        {
            (Code code, scope) = dice.Percent(35) ? Declaration(scope, nesting) : (Action(scope, nesting), scope);
            lines.Add(code);
        }
        return Code.Join(lines);
    }

    public Code Value(Scope scope, Number type) => expressions.Value(scope, type, dice.Below(depth + 1));

    Code Condition(Scope scope) => expressions.Condition(scope, dice.Below(depth + 1));

    Code Body(Scope scope, int nesting) => Code.Block(List(scope, dice.Below(3), nesting - 1));

    static Sequence[] Outputs(Scope scope) => [.. scope.Sequences.Where(sequence => sequence.Role != Role.Input)];

    static Variable[] Writable(Scope scope) => [.. scope.Variables.Where(variable => variable.IsWritable)];

    static string[] Cells(Scope scope) => [.. Writable(scope).Select(variable => variable.Name.Split('.'))
        .Where(parts => parts is [_, "Whole"]).Select(parts => parts[0])];

    Code WholeCell(Scope scope, Sequence cells) => expressions.Element(scope, cells with { Member = "" }, 0);

    Code Result(Scope scope)
    {
        Sequence[] outputs = [.. Outputs(scope).Where(sequence => sequence.ShortLength == 0)];
        if (outputs.Length == 0) return Code.Join([]);
        Sequence target = dice.Pick(outputs);
        Code value = Value(scope, target.Type);
        foreach (Variable variable in Writable(scope).TakeLast(3))
        {
            Code term = expressions.Convert(new Code($"{variable.Name}"), variable.Type, target.Type);
            value = new Code($"({target.Type})({value} + {new Code($"{term}", "1")})");
        }
        return Store(scope, target, value);
    }

    Code Store(Scope scope, Sequence target, Code value)
    {
        if (target is { Role: not Role.Counter, Member: not "" } && dice.Percent(50))
        {
            object cell = Cells(scope) is [.., var last]
                ? last
                : new Code($"new Cell({Value(scope, Number.Int)}, {Value(scope, Number.Float)})");
            return Code.Statement($"{WholeCell(scope, target)} = {cell};");
        }
        Code element = expressions.Element(scope, target, dice.Below(depth + 1));
        return Code.Statement(target.Role != Role.Counter
            ? (FormattableString)$"{element} {dice.Pick("=", "=", "+=", "-=")} {value};"
            : target.Operation == "Add" && dice.Percent(40)
            ? (FormattableString)$"Interlocked.{dice.Pick("Increment", "Increment", "Decrement")}(ref {element});"
            : $"Interlocked.{target.Operation}(ref {element}, {value});");
    }

    Code Action(Scope scope, int nesting)
    {
        int nested = nesting > 0 ? 1 : 0;
        Variable? variable = Writable(scope) is { Length: > 0 } writable ? dice.Pick(writable) : null;
        Sequence? output = Outputs(scope) is { Length: > 0 } outputs ? dice.Pick(outputs) : null;
        return dice.Weighted(
            (1, () => Result(scope)),
            (variable is null ? 0 : 8, () => Assignment(scope, variable!)),
            (output is null ? 0 : 5, () => Store(scope, output!, Value(scope, output!.Type))),
            (3 * nested, () => Code.Statement($"if ({Condition(scope)}){Body(scope, nesting)}")),
            (3 * nested, () =>
                Code.Statement($"if ({Condition(scope)}){Body(scope, nesting)}\nelse{Body(scope, nesting)}")),
            (nested, () => Switch(scope, nesting)),
            (nested, () => Jump(scope, nesting)),
            (nested * (1 + danger / 2), () => Try(scope, nesting)),
            (scope.LoopDepth < MostLoopDepth ? 8 * nested : 0, () => Loop(scope, nesting)),
            (scope.Exits.IsEmpty ? 0 : 3, () =>
                Code.Statement($"if ({Condition(scope)}) {dice.PickFrom(scope.Exits)};")),
            (danger / 2, () => Code.Statement(
                $"if ({Value(scope, Number.Int)} == {dice.Below(40)}) throw new ArgumentException(\"planned\");")));
    }

    Code Assignment(Scope scope, Variable variable)
    {
        Variable other = dice.PickFrom(Writable(scope).Where(each => each.Type == variable.Type));
        string operation =
            variable.Type.IsFloat ? dice.Pick("", "+", "+", "-", "*") : dice.Pick("", "+", "+", "*", "^", "|");
        return Code.Statement(dice.Percent(10)
            ? (FormattableString)$"({variable.Name}, {other.Name}) = ({other.Name}, {Value(scope, variable.Type)});"
            : $"{variable.Name} {operation}= {Value(scope, variable.Type)};");
    }

    Code Jump(Scope scope, int nesting)
    {
        string label = dice.Name("past");
        Code body = Body(scope with { Exits = scope.Exits.Add($"goto {label}") }, nesting);
        return Code.Block(new Code($"if ({Condition(scope)}) goto {label};{body}\n{label}: ;\n"));
    }

    // No jump may leave a finally block, and no handler may use stackalloc.
    Code Try(Scope scope, int nesting)
    {
        Scope inHandler = scope with { LoopDepth = Math.Max(scope.LoopDepth, 1) };
        Scope inCatch = inHandler with { Exits = scope.Exits.Add("throw") };
        Code Filter() => dice.Percent(20) ? new Code($" when ({Condition(inHandler)})") : Code.Join([]);
        Code Catch(string kind) => new($"\ncatch ({kind}Exception){Filter()}{Body(inCatch, nesting)}");
        string[] types = ["IndexOutOfRange", "DivideByZero", "Arithmetic", "Argument", ""];
        Code guarded = Body(scope, nesting);
        Code[] catches = [.. types.Where(_ => dice.Percent(25)).Select(Catch)];
        return Code.Statement(catches.Length > 0 && dice.Percent(70)
            ? (FormattableString)$"try{guarded}{Code.Join(catches)}"
            : $"try{guarded}{Code.Join(catches)}\nfinally{Body(inHandler with { Exits = [] }, nesting)}");
    }

    Code Switch(Scope scope, int nesting)
    {
        string[] labels = ["case 0:", "case 1: case 3:", "case 2:", "case -1:", "default:"];
        string End() => dice.Percent(5 * danger) ? "throw new ArgumentException(\"planned\")" : "break";
        Code Section(string label) => dice.Percent(25)
            ? Code.Statement($"{label} {End()};")
            : Code.Statement($"{label}{Body(scope, nesting)}\n{End()};");
        Code sections = Code.Join(labels.Where(_ => dice.Percent(70)).Select(Section));
        return Code.Statement($"switch ({Value(scope, Number.Int)} % 5){Code.Block(sections)}");
    }

    // m is from 0 to 9. Each form counts from 0 to at most 9, or over an array.
    public Code Loop(Scope scope, int nesting)
    {
        string k = dice.Name("k"), bound = dice.Pick("m", "m", "m", "4", "9", "Math.Min(n, 9)");
        Sequence[] open = [.. scope.Sequences.Where(each =>
            each is { Role: Role.Free or Role.Input, Member: "", IsVector: true })];
        Scope inside = scope with { LoopDepth = scope.LoopDepth + 1, Exits = [.. scope.Exits, "break", "continue"] };
        Code Counting(string counter) => Body(inside.WithCounter(counter), nesting);
        Code Each(Sequence array) => new($"foreach ({array.Type} {k} in {array.Items}[..{dice.Pick("1", "2")}]){Body(
            inside.With(new Variable(k, array.Type, IsWritable: false)), nesting)}");
        Code Walk(Sequence array) => new($"for (ref {array.Type} {k} = ref {array.Items}[0], {k}End = ref Unsafe.Add(ref {k}, Math.Min({array.Length}, 9)); Unsafe.IsAddressLessThan(ref {k}, ref {k}End); {k} = ref Unsafe.Add(ref {k}, 1)){Body(inside.With(new Variable(k, array.Type, array.Role == Role.Free, CanCapture: false)), nesting)}");
        Code BackEdge() => new($"{Body((inside with { Exits = scope.Exits }).WithCounter(k), nesting)}\nif (++{k} < {bound} && {Condition(scope)}) goto {k}Again;\n");
        return Code.Statement(dice.Weighted<FormattableString>(
            (20, () => $"{new ScatteredLoops(dice).Make(Counting)}"),
            (8, () => $"for (int {k} = {dice.Pick(0, 0, 1)}; {k} < {bound}; {k}++){Counting(k)}"),
            (2, () => $"for (int {k} = 0; {k} {dice.Pick("<=", "!=")} {bound}; {k}++){Counting(k)}"),
            (2, () => $"for (int {k} = 0; {k} < {bound}; {k} += {dice.Pick(2, 3)}){Counting(k)}"),
            (3, () =>
                $"for (int {k} = {bound}; {k} {dice.Pick(">", ">=")} 0; {k} -= {dice.Pick(1, 1, 2)}){Counting(k)}"),
            (1, () => $"for (int {k} = {bound}; {k}-- > 0;){Counting(k)}"),
            (1, () =>
                $"for ({dice.Pick("long", "uint", "byte")} {k} = 0; {k} < {bound}; {k}++){Counting($"((int){k})")}"),
            (1, () => $"for (int {k} = -m; {k} < 1; {k}++){Counting($"({k} + m)")}"),
            (1, () => $"for (int {k} = start; {k} - start < m; {k}++){Counting($"({k} - start)")}"),
            (1, () => $"for (int {k} = int.MaxValue - m; {k} > 0; {k}++){Counting($"(int.MaxValue - {k})")}"),
            (1, () => $"for (int {k} = int.MinValue + m; {k} < 0; {k} -= 2){Counting($"({k} - int.MinValue)")}"),
            (1, () => $"for (int {k} = int.MaxValue - m; {k} > m; {k} += {dice.Pick("2", "3", "(m | 1)")}){Counting(
                $"(int.MaxValue - {k})")}"),
            (1, () => $"for (long {k} = long.MinValue + m; {k} < {dice.Pick("0", "m")}; {k} -= 2){Counting(
                $"((int){k})")}"),
            (1, () => $"for (uint {k} = (uint)m; {k} <= {dice.Pick("9", "(uint)m")}; {k} -= {dice.Pick(2, 3)}){Counting(
                $"((int){k})")}"),
            (3, () => $"for (int {k} = 0; {k} < ({Value(scope, Number.Int)} & 7); {k}++){Counting(k)}"),
            (2, () => $"for (int {k} = 0; {k} < 9 && {Condition(scope)}; {k}++){Counting(k)}"),
            (1, () => $"for (int {k} = int.MaxValue - m / 2; {k} <= int.MaxValue{dice.Pick("", " - (m & 1)")}; {k}++){Code.Block(new($"if ({k} == int.MinValue + 2) break;{Counting($"({k} - int.MaxValue + m / 2)")}\n"))}"),
            (2, () => $"int {k} = 0;\n{k}Again:{BackEdge()}if ({k} < 9){Code.Block(BackEdge())}"),
            (open.Length > 0 ? 2 : 0, () => $"{Walk(dice.Pick(open))}"),
            (1, () => $"int {k} = 0;\ndo{Counting(k)}\nwhile (++{k} < {bound});"),
            (open.Length > 0 ? 2 : 0, () =>
                $"for (int {k} = 0; {k} < Math.Min({dice.Pick(open).Length}, 9); {k}++){Counting(k)}"),
            (open.Length > 0 ? 1 : 0, () => $"{Each(dice.Pick(open))}")));
    }

    /// <summary>The loop of a kernel that runs on one thread, over n elements or a whole array.</summary>
    public Code LongLoop(Scope scope, int count, int nesting)
    {
        string k = dice.Name("k"), end = dice.Percent(70) ? "n" : $"{dice.PickFrom(scope.Sequences).Length} / 4";
        Scope inside = scope.WithCounter(k) with { LoopDepth = 1, Exits = ["break", "continue"] };
        string head = dice.Percent(75) ? $"{k} = 0; {k} < {end}; {k}++" : $"{k} = {end} - 1; {k} >= 0; {k}--";
        return Code.Statement($"for (int {head}){Code.Block(List(inside, count, nesting))}");
    }

    (Code, Scope) Declaration(Scope scope, int nesting)
    {
        string name = dice.Name("v");
        Number type = Number.Any(dice), second = Number.Any(dice);
        Sequence[] arrays = [.. scope.Sequences.Where(each =>
            each is { Role: Role.Free or Role.Input, Member: "", Form: Form.Array or Form.Field, ShortLength: 0 })];
        Variable[] writable = Writable(scope);
        string[] cells = Cells(scope);
        Sequence[] stores = [.. scope.Sequences.Where(each =>
            each is { Role: Role.Free or Role.Owned, Form: not Form.Resident })];
        Sequence[] ofCells = [.. scope.Sequences.Where(each => each is { Role: not Role.Counter, Member: not "" })];
        Scope withCell = scope.With(new Variable($"{name}.Whole", Number.Int), new($"{name}.Real", Number.Float),
            new($"{name}.Small", Number.Short));
        Sequence scratch = new(name, type, Role.Free, ShortLength: 4);
        (Code, Scope) Declare(FormattableString text, Scope next) => (Code.Statement(text, name), next);
        (Code, Scope) Refer(Code place, Number to) =>
            Declare($"ref {to} {name} = ref {place};", scope.With(new Variable(name, to, CanCapture: false)));
        (Code, Scope) View(Sequence array) => Declare(
            $"Span<{array.Type}> {name} = {array.Items}.AsSpan({dice.Pick("", "1", "3", "m", "shift")});",
            scope.With(array with { Name = name, Form = Form.Span }));
        (Code, Scope) ReferToElement(Sequence array) => Refer(expressions.Element(scope, array, 1), array.Type);
        (Code, Scope) ReferToEither(Variable first) =>
            Refer(new Code($"({Condition(scope)} ? ref {first.Name} : ref {Like(first).Name})"), first.Type);
        Variable Like(Variable first) => dice.PickFrom(writable.Where(variable => variable.Type == first.Type));
        return dice.Weighted(
            (14, () => Declare($"{type} {name} = {Value(scope, type)};", scope.With(new Variable(name, type)))),
            (4, () => Declare($"{type} {name} = {type.Literal(dice)};", scope.With(new Variable(name, type)))),
            (1, () => Declare($"var {name} = ({Value(scope, type)}, {Value(scope, second)});",
                scope.With(new Variable($"{name}.Item1", type), new($"{name}.Item2", second)))),
            (2, () =>
                Declare($"Cell {name} = new({Value(scope, Number.Int)}, {Value(scope, Number.Float)});", withCell)),
            (cells.Length > 0 ? 4 : 0, () =>
                Declare($"Cell {name} = {dice.Pick(cells)}{dice.Pick("", ".Advanced()", ".Advance()")};", withCell)),
            (ofCells.Length > 0 ? 12 : 0, () =>
                Declare($"Cell {name} = {WholeCell(scope, dice.Pick(ofCells))};", withCell)),
            (1, () =>
                Declare($"{type}[] {name} = [{Value(scope, type)}, 1, 2, {Value(scope, type)}];", scope.With(scratch))),
            (scope.LoopDepth == 0 ? 1 : 0, () =>
                Declare($"Span<{type}> {name} = stackalloc {type}[4];", scope.With(scratch with { Form = Form.Span }))),
            (arrays.Length > 0 ? 2 : 0, () => View(dice.Pick(arrays))),
            (stores.Length > 0 ? 1 : 0, () => ReferToElement(dice.Pick(stores))),
            (writable.Length > 0 ? 1 : 0, () => ReferToEither(dice.Pick(writable))),
            (nesting > 0 ? 3 : 0, () => LocalFunction(scope, name, nesting)));
    }

    (Code, Scope) LocalFunction(Scope scope, string name, int nesting)
    {
        var function = new Function(name, Number.Any(dice), Number.Any(dice), dice.Percent(35) ? Number.Int : null);
        string value = dice.Name("p"), reference = dice.Name("p");
        Scope inside =
            scope.InLambda().With(new Variable(value, function.Value)) with { LoopDepth = 1, Functions = [] };
        if (function.Reference is { } type) inside = inside.With(new Variable(reference, type, CanCapture: false));
        inside = inside with { Exits = [$"return {function.Result.Literal(dice)}"] };
        Code lines = Declaring(ref inside, dice.Below(4), nesting - 1);
        Code body = Code.Block(new Code($"{lines}return {Value(inside, function.Result)};\n"));
        string parameters = $"{function.Value} {value}{(function.Reference is null ? "" : $", ref int {reference}")}";
        return (Code.Statement($"{function.Result} {name}({parameters}){body}", name),
            scope with { Functions = scope.Functions.Add(function) });
    }
}
