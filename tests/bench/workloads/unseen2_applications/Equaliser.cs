using Hybridizer.Runtime.CUDAImports;

/// <summary>Passes each track of a recording, in place, through its own chain of second-order filters.</summary>
public sealed class Equaliser() : Unseen(2, "equaliser")
{
    const int Bands = 4;

    public readonly record struct Band(float B0, float B1, float B2, float A1, float A2);

    struct Biquad(Band band)
    {
        float first, second;

        public float Process(float input)
        {
            float output = band.B0 * input + first;
            first = band.B1 * input - band.A1 * output + second;
            second = band.B2 * input - band.A2 * output;
            return output;
        }
    }

    [EntryPoint]
    public static void Run(int tracks, int bandsPerTrack, Band[] bands, float[] samples)
    {
        int length = samples.Length / tracks;
        Parallel.For(0, tracks, track =>
        {
            for (int band = 0; band < bandsPerTrack; band++)
            {
                Biquad filter = new(bands[track * bandsPerTrack + band]);
                foreach (ref float sample in samples.AsSpan(track * length, length)) sample = filter.Process(sample);
            }
        });
    }

    public override Sizes Sizes => new(22_050, 307);

    public override Data[] Make(int n) =>
        [Data.Input(Tracks(n) * Bands, Peak), Data.Output(Tracks(n) * n, i => Signed(i, 1), isAlwaysReset: true)];

    public override object[] Numbers(int n, Data[] data) => [Tracks(n), Bands];

    static int Tracks(int n) => 5 + n / 50;

    static Band Peak(int i)
    {
        float angle = Data.Noise(i, 2, 0.1f, 2.5f), gain = Data.Noise(i, 3, 0.7f, 1.4f), width = MathF.Sin(angle) / 4;
        float scale = 1 + width / gain, middle = -2 * MathF.Cos(angle) / scale;
        return new((1 + width * gain) / scale, middle, (1 - width * gain) / scale, middle, (1 - width / gain) / scale);
    }
}
