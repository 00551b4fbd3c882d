namespace Generator;

/// <summary>All the choices of one kernel. A seeded Random gives the same numbers in every version of .NET.</summary>
sealed class Dice(int seed)
{
    // Neighbouring seeds would start with related numbers.
    readonly Random random = new((int)((ulong)seed * 0x9E3779B97F4A7C15 >> 33));
    int names;

    public int Below(int limit) => random.Next(limit);

    public bool Percent(int chance) => Below(100) < chance;

    public T Pick<T>(params T[] choices) => choices[Below(choices.Length)];

    public T PickFrom<T>(IEnumerable<T> choices) => Pick(choices.ToArray());

    /// <summary>Makes one of the choices, in proportion to their weights.</summary>
    public T Weighted<T>(params (int Weight, Func<T> Make)[] choices)
    {
        int roll = Below(choices.Sum(choice => choice.Weight));
        return choices.First(choice => (roll -= choice.Weight) < 0).Make();
    }

    public string Name(string stem) => $"{stem}{++names}";
}
