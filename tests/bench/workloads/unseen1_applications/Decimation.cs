using Hybridizer.Runtime.CUDAImports;

/// <summary>Filters each channel of a recording by a finite impulse response, and keeps every fourth sample.</summary>
public sealed class Decimation() : Unseen(1, "decimation")
{
    const int Factor = 4, Taps = 96;

    [EntryPoint]
    public static void Run(int factor, float[][] channels, float[] taps, float[][] results) =>
        Parallel.For(0, channels.Length, channel => Decimate(channels[channel], taps, factor, results[channel]));

    public override Sizes Sizes => new(8000, 131);

    public override Data[] Make(int n) =>
    [
        Data.Floats(Channels(n) * Samples(n), 1, from: -1), Data.Floats(Taps, 2, from: -1),
        Data.Output<float>(Channels(n) * n),
    ];

    public override object[] Numbers(int n, Data[] data) => [Channels(n), Factor, Taps];

    public override Job Arrange(int n, Data[] data, object[] arrays) => Reshaper.Arrange(arrays,
        to => [Factor, to.Jagged<float>(data[0], Samples(n)), arrays[1], to.Jagged<float>(data[2], n)]);

    static void Decimate(ReadOnlySpan<float> signal, ReadOnlySpan<float> taps, int factor, Span<float> result)
    {
        for (int i = 0; i < result.Length; i++)
        {
            ReadOnlySpan<float> window = signal.Slice(i * factor, taps.Length);
            float sum = 0;
            for (int k = 0; k < taps.Length; k++) sum += taps[k] * window[taps.Length - 1 - k];
            result[i] = sum;
        }
    }

    static int Channels(int n) => 5 + n / 64;

    static int Samples(int n) => (n - 1) * Factor + Taps;
}
