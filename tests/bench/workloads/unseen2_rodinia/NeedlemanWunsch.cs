using Hybridizer.Runtime.CUDAImports;

/// <summary>The scores of the best alignments of two proteins' beginnings, one antidiagonal after another.</summary>
public sealed class NeedlemanWunsch() : Unseen(2, "needleman_wunsch")
{
    const int Acids = 24, Penalty = 10;

    [EntryPoint]
    public static void Run(int penalty, byte[] first, byte[] second, int[,] similarity, int[] scores)
    {
        int width = second.Length + 1;
        for (int i = 0; i <= first.Length; i++) scores[i * width] = -i * penalty;
        for (int j = 0; j < width; j++) scores[j] = -j * penalty;
        for (int diagonal = 2; diagonal <= first.Length + second.Length; diagonal++)
        {
            Parallel.For(Math.Max(1, diagonal - second.Length), Math.Min(first.Length, diagonal - 1) + 1, i =>
            {
                int j = diagonal - i, cell = i * width + j;
                int match = scores[cell - width - 1] + similarity[first[i - 1], second[j - 1]];
                scores[cell] = Math.Max(match, Math.Max(scores[cell - 1], scores[cell - width]) - penalty);
            });
        }
    }

    public override Sizes Sizes => new(2500, 71);

    public override Data[] Make(int n) =>
    [
        Data.Input(n, i => (byte)Below(Acids, i, 1)), Data.Input(Second(n), i => (byte)Below(Acids, i, 2)),
        Data.Input(Acids * Acids, i => Below(7, i, 3) + (i / Acids == i % Acids ? 4 : -4)),
        Data.Output<int>((n + 1) * (Second(n) + 1)),
    ];

    public override object[] Numbers(int n, Data[] data) => [Second(n), Penalty];

    public override Job Arrange(int n, Data[] data, object[] arrays) =>
        Reshaper.Arrange(arrays, to => [Penalty, arrays[0], arrays[1], to.Rectangular<int>(data[2], Acids), arrays[3]]);

    static int Second(int n) => n * 11 / 10;
}
