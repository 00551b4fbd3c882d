namespace Generator;

/// <summary>
/// Makes expressions that .NET defines fully. None is a constant to the C# compiler, and none shows the bits of a NaN.
/// </summary>
/// <param name="dice">The kernel's choices.</param>
/// <param name="danger">The weight of what is likely to throw.</param>
sealed class Expressions(Dice dice, int danger)
{
    readonly ScatteredIndices scattered = new(dice);

    public Code Value(Scope scope, Number type, int depth) =>
        new($"{(depth <= 0 ? Leaf(scope, type) : Compound(scope, type, depth - 1))}", $"Same(({type})1)");

    public Code Condition(Scope scope, int depth)
    {
        Number type = dice.Percent(50) ? Number.Int : Number.Any(dice);
        string comparison = dice.Pick("<", "<=", ">", ">=", "==", "!=", "<", ">");
        int deeper = depth > 0 ? 2 : 0;
        return new Code(dice.Weighted<FormattableString>(
            (8, () => $"({Value(scope, type, depth - 1)} {comparison} {Operand(scope, type, depth - 1)})"),
            (2, () => $"(({Value(scope, Number.Int, depth - 1)} & {dice.Pick(1, 2, 3, 5)}) == 0)"),
            (2, () => $"({Counter(scope)} {comparison} {dice.Pick("m", "n - 1", "n / 2", "0", "3", "shift")})"),
            (1, () => $"({Value(scope, Number.Int, depth - 1)} is > 2 and < 40 or -1)"),
            (deeper, () =>
                $"({Condition(scope, depth - 1)} {dice.Pick("&&", "||", "&", "^")} {Condition(scope, depth - 1)})"),
            (deeper, () => $"!{Condition(scope, depth - 1)}")), "Same(true)");
    }

    /// <summary>An element that the scope may read and, unless the array is an input, write.</summary>
    public Code Element(Scope scope, Sequence sequence, int depth) => sequence.At(sequence.Role switch
    {
        Role.Owned => sequence.OwnIndex,
        // Sums and small histograms.
        Role.Counter when dice.Percent(35) => dice.Pick("0", "0", "1", "m"),
        Role.Counter when dice.Percent(50) => new Code($"{Value(scope, Number.Int, 0)} & {dice.Pick(3, 15, 255)}"),
        _ => Index(scope, sequence, depth),
    });

    /// <summary>The right side of an operator, which may be a literal.</summary>
    public Code Operand(Scope scope, Number type, int depth) =>
        dice.Percent(35) ? new Code($"{type.Literal(dice)}") : Value(scope, type, depth);

    public Code Convert(Code value, Number from, Number to)
    {
        if (from == to) return new($"{value}");
        if (from.IsFloat && !to.IsFloat) return new($"(({to})Tame({value}))");
        // Before .NET 10 this rounds twice, so it gets no more bits than a double has.
        if (from == Number.ULong && to.IsFloat) return new($"(({to})({value} >> 11))");
        return new($"(({to}){value})");
    }

    string Counter(Scope scope) => scope.Counters.IsEmpty ? dice.Pick("m", "shift") : dice.PickFrom(scope.Counters);

    Code Index(Scope scope, Sequence sequence, int depth)
    {
        string length = sequence.Length;
        Code Any() => Value(scope, Number.Int, depth - 1);
        if (sequence.ShortLength > 0)
            return new Code(dice.Weighted<FormattableString>(
                (9, () => $"{Any()} & {sequence.ShortLength - 1}"),
                (3, () => $"{dice.Below(sequence.ShortLength)}"),
                (danger, () => $"{Counter(scope)}")), "0");
        int computed = depth > 0 ? 2 : 0;
        return new Code(dice.Weighted<FormattableString>(
            (10, () => $"{Counter(scope)}"),
            (4, () => $"{Counter(scope)} + {dice.Pick("1", "2", "3", "7", "m", "shift", "shift")}"),
            (3, () => $"{Counter(scope)} * {dice.Pick("2", "3", "stride")} + {dice.Pick("0", "1", Counter(scope))}"),
            (2, () => $"{Counter(scope)} + {Counter(scope)}"),
            (2, () => $"{dice.Pick("n + 9", $"{length} - 1")} - {Counter(scope)}"),
            (sequence.Form == Form.Span ? 0 : 1, () =>
                $"{dice.Pick("(long)", "(uint)")}{Counter(scope)} + {dice.Below(3)}"),
            (1, () => $"{Counter(scope)} {dice.Pick("/ 2", ">> 1", "% 5", "^ 1", "<< 1", "| 3")}"),
            (3, () => $"{dice.Pick("0", "1", "5", "m", "shift", sequence.IsVector ? "^1" : "2")}"),
            (computed, () => $"{Any()} {dice.Pick("& 15", "& 255", ">>> 28", "% 8 + 7", "% 8 + 8")}"),
            (computed, () => $"{dice.Pick("9 - 3 *", "7 - 2 *", "m + 15 + -5 *")} ({Any()} & 3)"),
            (computed, () =>
                $"{scattered.Along(dice.Pick("9", "m + 9"), dice.Pick(-3, -2, 2), new Code($"({Any()} & 3)"))}"),
            (3, () => $"{scattered.Along("3 * n + 27", dice.Pick(-3, -2, -1, 1), Counter(scope))}"),
            (1, () => $"3 * n + 27 - {dice.Pick(2, 3)} * {Counter(scope)}"),
            (computed, () => $"{dice.Pick("(byte)", "128 + (sbyte)")}{Any()}"),
            (computed, () => $"(int)((uint){Any()} % (uint){length})"),
            (computed, () => $"Math.Min(Math.Max({Any()}, 0), {length} - 1)"),
            (danger, () => $"{Counter(scope)} {dice.Pick("- 1", "- shift", "* 1073741824", "+ int.MaxValue - m")}"),
            (danger * computed / 2, () => $"{Any()} {dice.Pick("", "% 8", ">> 28", $"% {length}", "/ 2")}")), "0");
    }

    Code Leaf(Scope scope, Number type)
    {
        Sequence[] readable = [.. scope.Sequences.Where(sequence => sequence.Role != Role.Counter)];
        return dice.Weighted(
            (6, () => Read(scope, type)),
            (readable.Length > 0 ? 7 : 0, () => Load(scope, Prefer(readable, each => each.Type == type), type, 0)),
            (1, () => new Code($"Same({type.Literal(dice)})")));
    }

    T Prefer<T>(IReadOnlyList<T> choices, Func<T, bool> suits) =>
        dice.PickFrom(choices.Any(suits) && dice.Percent(75) ? choices.Where(suits) : choices);

    Code Read(Scope scope, Number type)
    {
        // The latest variables hold the most work.
        Variable variable = Prefer(dice.Percent(50) ? [.. scope.Variables.TakeLast(4)] : scope.Variables,
            each => each.Type == type);
        return Convert(new Code($"{variable.Name}"), variable.Type, type);
    }

    Code Load(Scope scope, Sequence sequence, Number type, int depth) =>
        Convert(Element(scope, sequence, depth), sequence.Type, type);

    // Some of these guards are too weak, and must not be taken for proofs.
    Code GuardedLoad(Scope scope, Sequence sequence, Number type, int depth)
    {
        string index = dice.Name("at"), length = sequence.Length;
        string guard = dice.Weighted(
            (3, () => $"(uint){index} < (uint){length}"),
            (3, () => $"{index} >= 0 && {index} < {length}"),
            (2, () => $"!({index} < 0 || {index} > {length} - 1)"),
            (2, () => $"{index} >= 0 && {index} < n"),
            (2, () => $"IsAtLeast({index}, 0) && !IsAtLeast({index}, {length})"),
            (2, () => $"{index} < {length} && !IsAtLeast((uint){index}, (uint){length})"),
            (danger, () => dice.Pick($"{index} < {length}", $"{index} >= 0 && {index} <= {length}",
                $"{index} >= 0 && {index} + 1 <= {length}", $"{index} - 1 >= -1 && {index} - 1 < {length} - 1")));
        Code position = dice.Percent(50)
            ? new Code($"{Counter(scope)} + {dice.Pick("-1", "1", "shift", "-m")}")
            : Value(scope, Number.Int, depth);
        Code load = Convert(sequence.At(index), sequence.Type, type);
        return new Code($"(({position}) is var {index} && {guard} ? {load} : {Value(scope, type, 0)})");
    }

    Code Compound(Scope scope, Number type, int depth)
    {
        Sequence[] open = [.. scope.Sequences.Where(sequence => sequence.Role is Role.Free or Role.Input)];
        Variable[] writable = [.. scope.Variables.Where(variable => variable.IsWritable && variable.Type == type)];
        Code Next() => Value(scope, type, depth);
        Number other = Number.Any(dice);
        return dice.Weighted(
            (4, () => Leaf(scope, type)),
            (20, () => new Code($"(({type})({Operation(scope, type, depth)}))")),
            (4, () => Convert(Value(scope, other, depth), other, type)),
            (3, () => new Code($"({Condition(scope, depth)} ? {Next()} : {Operand(scope, type, depth)})")),
            (3, () => Library(scope, type, depth)),
            (open.Length > 0 ? 3 : 0, () => Load(scope, dice.Pick(open), type, depth + 1)),
            (open.Length > 0 ? 2 : 0, () => GuardedLoad(scope, dice.Pick(open), type, depth)),
            (writable.Length > 0 ? 1 : 0, () => Change(scope, dice.Pick(writable), depth)),
            (scope.Functions.IsEmpty ? 0 : 5, () => Call(scope, dice.PickFrom(scope.Functions), type, depth)),
            (2, () => Generic(scope, type, depth)),
            (2, () => new Rarities(dice, this).Value(scope, type, depth)),
            (type.IsFloat ? 0 : danger, () => new Code(dice.Percent(50)
                ? (FormattableString)$"checked(({type})unchecked({Value(scope, other, depth)}))"
                : $"checked(({type})(unchecked({Next()}) {dice.Pick("+", "-", "*")} unchecked({Next()})))")));
    }

    Code Operation(Scope scope, Number type, int depth)
    {
        Code left = Value(scope, type, depth);
        Code Right() => Operand(scope, type, depth);
        if (type.IsFloat)
            return new Code(dice.Weighted<FormattableString>(
                (20, () => $"{left} {dice.Pick("+", "+", "-", "*", "*", "/")} {Right()}"),
                (1, () => $"{left} % {Right()}"),
                (1, () => $"-{left}")));
        string division = dice.Pick("/", "%");
        return new Code(dice.Weighted<FormattableString>(
            (20, () => $"{left} {dice.Pick("+", "+", "+", "-", "-", "*", "*", "&", "|", "^")} {Right()}"),
            (4, () => $"{left} {dice.Pick("<<", ">>", ">>>")} {Operand(scope, Number.Int, depth)}"),
            (2, () => $"{left} {division} {type.Literal(dice)}"),
            (2, () => $"{left} {division} ({type})({Value(scope, type, depth)} & 62 | 1)"),
            (danger, () => $"{left} {division} {Right()}"),
            (1, () => $"{(type.IsSigned ? dice.Pick("-", "~") : "~")}{left}"),
            (1, () => $"(char){left}")));
    }

    Code Library(Scope scope, Number type, int depth)
    {
        Code Next() => Value(scope, type, depth);
        int floating = type.IsFloat ? 1 : 0, integer = 1 - floating;
        Either Extremum(string name) => new($"Math.{name}", type.IsFloat ? $"Unfolded{name}" : $"Math.{name}");
        return new Code(dice.Weighted<FormattableString>(
            (4, () => $"{Extremum(dice.Pick("Min", "Max"))}({Next()}, {Operand(scope, type, depth)})"),
            (1, () => $"Math.Clamp({Next()}, ({type})2, ({type})90)"),
            (6 * floating, () =>
                $"{type}.{dice.Pick("Abs", "Sqrt", "Floor", "Ceiling", "Round", "Truncate")}({Next()})"),
            (floating, () => $"{type}.FusedMultiplyAdd({Next()}, {Next()}, {Next()})"),
            (2 * integer, () => $"{type}.{dice.Pick("PopCount", "LeadingZeroCount", "TrailingZeroCount")}({Next()})"),
            (integer, () => $"{type}.RotateLeft({Next()}, {Operand(scope, Number.Int, depth)})"),
            (type.IsSigned ? integer * danger : 0, () => $"{type}.Abs({Next()})")));
    }

    // These change a variable in the middle of an expression, so the order of evaluation shows.
    Code Change(Scope scope, Variable variable, int depth) => new(dice.Weighted<FormattableString>(
        (1, () => $"({variable.Name}++)"),
        (1, () => $"(--{variable.Name})"),
        (1, () => $"({variable.Name} += {Value(scope, variable.Type, depth)})"),
        (1, () => $"Exchange(ref {variable.Name}, {Value(scope, variable.Type, depth)})")));

    Code Call(Scope scope, Function function, Number type, int depth)
    {
        Code argument = Value(scope, function.Value, depth);
        if (function.Reference is not { } referenced)
            return Convert(new Code($"{function.Name}({argument})"), function.Result, type);
        Variable[] places = [.. scope.Variables.Where(variable => variable.IsWritable && variable.Type == referenced)];
        string place = places.Length > 0 ? dice.Pick(places).Name : $"(new {referenced}[1])[0]";
        return Convert(new Code($"{function.Name}({argument}, ref {place})"), function.Result, type);
    }

    Code Generic(Scope scope, Number type, int depth)
    {
        Code Next() => Value(scope, type, depth);
        string parameter = dice.Name("p");
        Scope inside = scope.InLambda().With(new Variable(parameter, type));
        return new Code(dice.Weighted<FormattableString>(
            (2, () => $"Polynomial({Next()}, {Next()})"),
            (2, () => $"Twice<{type}>({parameter} => {Value(inside, type, depth)}, {Next()})"),
            (1, () => $"Transform(new Scaler<{type}>({Next()}), {Next()})"),
            (1, () => $"(({Condition(scope, depth)} ? ({type}?){Next()} : null) ?? {Next()})"),
            (1, () =>
                $"(({Value(scope, Number.Int, depth)} & 3) switch {{ 0 => {Next()}, 2 => {Next()}, _ => {Next()} }})")));
    }
}
