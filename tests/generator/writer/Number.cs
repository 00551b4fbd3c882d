namespace Generator;

/// <summary>A numeric type of C#.</summary>
sealed record Number(string Name, int Bits, bool IsSigned, bool IsFloat = false)
{
    public static readonly Number Int = new("int", 32, true), UInt = new("uint", 32, false),
        Long = new("long", 64, true), ULong = new("ulong", 64, false), Short = new("short", 16, true),
        Float = new("float", 32, true, true), Double = new("double", 64, true, true);

    static readonly Number[] ByFrequency =
    [
        Int, Int, Int, Int, UInt, Long, Long, ULong, Float, Float, Float, Double, Double, Short,
        new("ushort", 16, false), new("byte", 8, false), new("byte", 8, false), new("sbyte", 8, true),
    ];

    public static Number Any(Dice dice) => dice.Pick(ByFrequency);

    public static Number AnyInteger(Dice dice) => dice.PickFrom(ByFrequency.Where(type => !type.IsFloat));

    /// <summary>A constant of this type that is not zero.</summary>
    public string Literal(Dice dice)
    {
        if (IsFloat)
            return dice.Percent(12)
                ? $"{Name}.{dice.Pick("NaN", "PositiveInfinity", "MinValue", "MaxValue", "Epsilon", "NegativeZero")}"
                : $"({dice.Pick("1", "2", "-1", "0.5", "0.1", "-3.75", "3", "1e10", "2147483648", "255.5")}{Name[0]})";
        if (dice.Percent(12)) return $"{Name}.{(IsSigned && dice.Percent(50) ? "MinValue" : "MaxValue")}";
        int value = dice.Pick(1, 1, 2, 2, 3, 4, 5, 7, 8, 10, 16, 31, 32, 63, 100, 127);
        if (IsSigned && dice.Percent(20)) value = -value;
        return this == Int ? $"({value})" : $"(({Name})({value}))";
    }

    public override string ToString() => Name;
}
