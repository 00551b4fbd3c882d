/// <summary>
/// Rows has long inner loops, and Large enough elements for the versions that a launch keeps for large nests.
/// </summary>
enum Scale { Tiny, NearTiles, Rows, Large }

/// <summary>The sizes of one launch of a nest, cut down until .NET is quick with them.</summary>
sealed class NestSizes
{
    const int MostElements = 1_500_000, LargeResult = 131_072;

    readonly Dictionary<string, int> sizes;

    public NestSizes(Random random, Scale scale, string work, string elements)
    {
        int Pick(params int[] choices) => choices[random.Next(choices.Length)];
        int Tiny() => Pick(0, 1, 1, 2, 3, 3, 4, 5, 5, 6);
        int NearTile() => (8 << random.Next(6)) + Pick(-1, 0, 0, 1);
        int side = Pick(384, 512, random.Next(33, 100), random.Next(100, 1400), random.Next(363, 420));
        (int n, int m, int p, int mostWork) = scale switch
        {
            Scale.Tiny => (Tiny(), Tiny(), Tiny(), int.MaxValue),
            Scale.NearTiles => (NearTile(), NearTile(), NearTile(), 100_000),
            Scale.Rows => (Pick(random.Next(1, 9), random.Next(9, 300), random.Next(300, 3001)), random.Next(16, 601),
                Pick(random.Next(8, 41), random.Next(16, 601)), 600_000),
            _ => (side, LargeResult / side + Pick(1, 2, 32), Pick(8, 9, 16, random.Next(8, 41)), 6_000_000),
        };
        // A square result has no side m.
        if (scale == Scale.Large && work.Contains("n * n")) n = m = Pick(384, random.Next(363, 420));
        sizes = new() { ["n"] = n, ["m"] = m, ["p"] = p, ["q"] = Pick(1, 2, 3, 5), ["steps"] = Pick(1, 2, 2, 3) };
        while (Evaluate(work) > mostWork || Evaluate(elements) > MostElements)
        {
            string name = scale != Scale.Large ? random.GetItems(["n", "m", "p"], 2).MaxBy(each => sizes[each])!
                : sizes["p"] >= 16 ? "p"
                : sizes["q"] > 1 ? "q"
                : sizes["n"] > sizes["m"] ? "n" : "m";
            sizes[name] = sizes[name] / 2 + sizes[name] % 2 * (sizes[name] > 3 ? Pick(0, 1) : 1);
        }
    }

    public int this[string expression] => (int)Evaluate(expression);

    public override string ToString() => string.Join(", ", sizes.Select(size => $"{size.Key} = {size.Value}"));

    long Evaluate(string expression) => expression.Split('+').Sum(term =>
        term.Split('*', StringSplitOptions.TrimEntries).Aggregate(1L, (product, factor) =>
            product * (sizes.TryGetValue(factor, out int size) ? size : int.Parse(factor))));
}
