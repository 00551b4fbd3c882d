namespace Generator;

/// <summary>Makes accesses by different indices that often meet, which a compiler must not take to be apart.</summary>
sealed class Collisions(Dice dice)
{
    // No index is negative, and all stay below the spare elements of an array.
    const int Middle = 100, Results = 250;

    public Code Statement(Scope scope, Sequence array)
    {
        // A part that both have lets a compiler compare the rest.
        string common = dice.Pick("", "", " + m", " + (n & 63)");
        // The other index mostly falls, so one that starts lower meets it more often.
        Code first = array.At(dice.Percent(35) ? $"{Middle - dice.Below(7)}" : Index(scope, common, dice.Below(2)));
        Code second = array.At(Index(scope, common, 1 + dice.Below(2)));
        Code result = array.At(Results + dice.Below(40));
        return Code.Statement(dice.Percent(50)
            ? (FormattableString)$"{first} = 11; {second} = 22; {result} += {first};"
            : $"{second} = 33; {result} -= {first}; {second} += 1; {result} += {first};");
    }

    string Index(Scope scope, string common, int terms)
    {
        string index = $"{Middle + dice.Below(7)}{common}";
        for (int term = 0; term < terms; term++)
        {
            string small = Small(scope);
            if (dice.Percent(45))
            {
                index = new ScatteredIndices(dice).Along(index, dice.Pick(-3, -3, -2, -2, -1, -5, 2), small).Text;
                continue;
            }
            index += dice.Pick(" + ", " - ", " - ") + dice.Pick(small, small, $"~{small}",
                $"{dice.Pick(2, 3, 4, 5, -2, -3)} * {small}", $"{dice.Pick(2, 3)} * {small}",
                $"({small} << {dice.Pick(1, 2)})", $"({small} + 1) * {dice.Pick(2, -3)}",
                $"{small} * {Small(scope)}", $"(3 - {small}) * 2");
        }
        return index;
    }

    // From -3 to 3.
    string Small(Scope scope)
    {
        string source = dice.PickFrom(scope.Counters.AddRange(["m", "m", "n", "shift"]));
        return dice.Pick($"({source} & 3)", $"({source} & 1)", $"({source} % 3)", $"(int)((uint){source} % 4)",
            $"((byte){source} >> 6)", $"({source} > 2 ? 1 : 0)", $"((sbyte)({source} << 6) >> 6)");
    }
}
