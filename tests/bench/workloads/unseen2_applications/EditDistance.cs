using Hybridizer.Runtime.CUDAImports;

/// <summary>The Levenshtein distance from each name of a list to the nearest of a few others.</summary>
public sealed class EditDistance() : Unseen(2, "edit_distance")
{
    const int Queries = 8, Longest = 24;

    [EntryPoint]
    public static void Run(string[] queries, string[] names, int[] distances) => Parallel.For(0, names.Length, i =>
    {
        int nearest = int.MaxValue;
        foreach (string query in queries) nearest = Math.Min(nearest, Levenshtein(names[i], query));
        distances[i] = nearest;
    });

    public override Sizes Sizes => new(300_000, 203);

    /// <summary>The queries and then the names, each with room for the longest.</summary>
    public override Data[] Make(int n) =>
    [
        Data.Input((Queries + n) * Longest, i => "eeeeaaaiioonnrrsstlcdhmubgkpwy"[Below(30, i, 1)]),
        Data.Input(Queries + n, i => 6 + Below(Longest - 5, i, 2)), Data.Output<int>(n),
    ];

    public override object[] Numbers(int n, Data[] data) => [Queries];

    public override Job Arrange(int n, Data[] data, object[] arrays)
    {
        string[] texts =
            [.. data[1].As<int>().Select((length, i) => new string(data[0].As<char>(), i * Longest, length))];
        return Reshaper.Arrange(arrays, _ => [texts[..Queries], texts[Queries..], arrays[2]]);
    }

    static int Levenshtein(string a, string b)
    {
        Span<int> row = stackalloc int[Longest + 1];
        for (int j = 0; j <= b.Length; j++) row[j] = j;
        for (int i = 1; i <= a.Length; i++)
        {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.Length; j++)
            {
                int replaced = diagonal + (a[i - 1] == b[j - 1] ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.Min(replaced, Math.Min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.Length];
    }
}
