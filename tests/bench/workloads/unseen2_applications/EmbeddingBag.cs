using Hybridizer.Runtime.CUDAImports;

/// <summary>The mean of the vectors of each document's words.</summary>
public sealed class EmbeddingBag() : Unseen(2, "embedding_bag")
{
    const int Dimensions = 100, VocabularyPerDocument = 10;

    [EntryPoint]
    public static void Run(int dimensions, int[] starts, int[] tokens, float[] embeddings, float[] means) =>
        Parallel.For(0, starts.Length - 1, document =>
        {
            ReadOnlySpan<int> words = tokens.AsSpan(starts[document]..starts[document + 1]);
            Span<float> mean = means.AsSpan(document * dimensions, dimensions);
            mean.Clear();
            foreach (int word in words) Add(mean, embeddings.AsSpan(word * dimensions, dimensions));
            for (int i = 0; i < mean.Length; i++) mean[i] /= words.Length;
        });

    public override Sizes Sizes => new(30_000, 37);

    public override Data[] Make(int n)
    {
        int vocabulary = n * VocabularyPerDocument;
        int[] starts = new int[n + 1];
        for (int i = 0; i < n; i++) starts[i + 1] = starts[i] + 5 + (int)(200 * Skewed(i, 1));
        return
        [
            Data.Input(starts), Data.Input(starts[n], i => (int)(vocabulary * Skewed(i, 2))),
            Data.Floats(vocabulary * Dimensions, 3, from: -1), Data.Output<float>(n * Dimensions),
        ];
    }

    public override object[] Numbers(int n, Data[] data) => [Dimensions];

    static void Add(Span<float> sum, ReadOnlySpan<float> term)
    {
        for (int i = 0; i < sum.Length; i++) sum[i] += term[i];
    }

    /// <summary>Under 1, and mostly small.</summary>
    static double Skewed(int i, int seed) => Math.Pow(Data.Fraction(Data.Noise(i, seed)), 3);
}
