namespace Generator;

/// <summary>Makes loops whose counters are stepped and tested in helpers, behind refs and in structs.</summary>
sealed class ScatteredLoops(Dice dice)
{
    /// <summary>
    /// The values of a counter, of which there are at most ten. It stays at most or at least at its limit, and Count
    /// turns one of them, {0}, into a number from 0 to 9.
    /// </summary>
    sealed record Course(Number Type, string First, string Step, string Limit, bool StaysBelow, string Count);

    public Code Make(Func<string, Code> body)
    {
        bool wraps = dice.Percent(65);
        Course course = wraps ? Wrapping() : Bounded();
        string k = dice.Name("k"), type = course.Type.Name, test = course.StaysBelow ? "IsAtMost" : "IsAtLeast";
        (string first, string step, string limit) = (course.First, course.Step, course.Limit);
        string Holds(string value) =>
            dice.Percent(50) ? $"{test}({value}, {limit})" : $"{value} {(course.StaysBelow ? "<=" : ">=")} {limit}";
        string Counted(string value) => string.Format(null, course.Count, value);
        Code Loop(string head, string value) => new(wraps
            ? (FormattableString)$"{head}{body(Counted(value))}"
            : $"{head}\n{{\nif ({Counted(value)} is < 0 or > 9) break;{body(Counted(value))}\n}}");
        Code Stepped(string stepping) => Loop($"for ({type} {k} = {first}; {Holds(k)}; {stepping})", k);
        Code Held(string holder, string stepping) => Loop(
            $"for (var {k} = new {holder}<{type}>({first}, {step}, {limit}); {k}.{test}(); {stepping})",
            $"{k}.Current");
        return dice.Weighted(
            (1, () => Stepped($"{k} += {step}")),
            (2, () => Stepped($"{k} = Plus({k}, {step})")),
            (2, () => Stepped($"Move(ref {k}, {step})")),
            (1, () => Stepped($"{k} = Twice(value => Plus(value, {step}), Minus({k}, {step}))")),
            (2, () => Held("Counter", $"{k}.Advance()")),
            (1, () => Held("Counter", $"{k} = {k}.Advanced()")),
            (1, () => Held("CounterObject", $"{k}.Advance()")),
            (2, () => Loop($"foreach ({type} {k} in new Walk<{type}>({first}, {step}, {limit}, " +
                $"{(course.StaysBelow ? "true" : "false")}))", k)),
            (1, () => Loop(
                $"{type} {k} = {first};\nvoid Step{k}() => {k} += {step};\nfor (; {Holds(k)}; Step{k}())", k)),
            (1, () => Loop(
                $"for ({type}[] {k} = [{first}]; {Holds($"{k}[0]")}; Move(ref {k}[0], {step}))", $"{k}[0]")));
    }

    Number AnyType() => dice.Pick(Number.Int, Number.Int, Number.UInt, Number.UInt, Number.Long, Number.ULong);

    static string Amount(Number type, int amount) => $"unchecked(({type})({amount}))";

    // It starts m from an end of its type, and leaves by wrapping around there.
    Course Wrapping()
    {
        Number type = AnyType();
        bool falls = dice.Percent(50);
        string end = $"{type}.{(falls ? "MinValue" : "MaxValue")}", sign = falls ? "+" : "-";
        string first = $"({end} {sign} ({type})m)";
        string limit = dice.Pick(first, first, $"({first} {sign} 2)", $"({end} {sign} 9)");
        return new Course(type, first, Amount(type, dice.Pick(1, 1, 2, 3) * (falls ? -1 : 1)), limit, falls,
            falls ? $"((int)({{0}} - {end}))" : $"((int)({end} - {{0}}))");
    }

    // It starts at m, and moves towards its limit or away from it, so its loop needs another way out.
    Course Bounded()
    {
        Number type = AnyType();
        bool staysBelow = dice.Percent(50);
        string limit = $"(({type})({dice.Pick("m", "m", staysBelow ? "m + 4" : "m / 2")}))";
        string step = Amount(type, dice.Pick(1, -1, -1, 2, -2));
        return new Course(type, $"(({type})m)", step, limit, staysBelow, "((int){0})");
    }
}
