namespace Generator;

/// <summary>Makes expressions that take a number through a rare type, an object or an odd layout.</summary>
sealed class Rarities(Dice dice, Expressions expressions)
{
    public Code Value(Scope scope, Number type, int depth)
    {
        Code Next() => expressions.Value(scope, type, depth);
        Code Int() => expressions.Value(scope, Number.Int, depth);
        Code Long() => expressions.Value(scope, Number.Long, depth);
        Code Condition() => expressions.Condition(scope, depth);
        Code From(Number source, FormattableString text) =>
            expressions.Convert(new Code($"(({source})({new Code(text)}))"), source, type);
        string native = dice.Pick("nint", "nuint"), wide = dice.Pick("Int128", "UInt128");
        string operation = dice.Pick("+", "-", "*", "^");
        return dice.Weighted(
            (3, () => From(Number.Long, $"({native}){Int()} {operation} ({native}){Long()} >> {Int()}")),
            (1, () => From(Number.Long, $"({native}){Long()} {dice.Pick("/", "%")} ({native})({Int()} & 30 | 1)")),
            (2, () => From(Number.Long, $"({wide}){Long()} {operation} ({wide}){Long()} >> {Int()}")),
            (2, () => From(Number.Float,
                $"(Half){expressions.Value(scope, Number.Float, depth)} {dice.Pick("+", "*", "/")} (Half){Int()}")),
            (1, () => From(Number.Long, $"(decimal){Int()} / 8m {dice.Pick("+", "-", "*")} (short){Int()}")),
            (2, () => From(Number.Int,
                $"new Overlay {{ Whole = {Long()}, Middle = (short){Int()} }}.{dice.Pick("Low", "High", "Middle")}")),
            (2, () => new Code($"Aliased({Next()}, {Next()}, {Condition()})")),
            (2, () => new Code($"{dice.Pick("InWindow", "BehindPointer")}({Next()}, {Next()}, {Int()} & 3)")),
            (3, () => new Code($"({Condition()} ? {Step(type, Next())} : {Step(type, Next())}).Apply({Next()})")));
    }

    Code Step(Number type, Code amount) =>
        new($"(ITransform<{type}>)new {dice.Pick("Scaler", "Shifter", "DoubleShifter")}<{type}>({amount})");
}
