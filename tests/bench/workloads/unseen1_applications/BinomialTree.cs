using Hybridizer.Runtime.CUDAImports;

/// <summary>Prices American puts on Cox-Ross-Rubinstein trees.</summary>
public sealed class BinomialTree() : Unseen(1, "binomial_tree")
{
    const int Steps = 250;

    public readonly record struct Option(double Spot, double Strike, double Years, double Rate, double Volatility);

    [EntryPoint]
    public static void Run(int steps, Option[] options, double[] workspace, double[] prices) =>
        Parallel.For(0, options.Length,
            i => prices[i] = Price(options[i], workspace.AsSpan(i * (steps + 1), steps + 1)));

    public override Sizes Sizes => new(12_000, 21);

    public override Tolerances Tolerances => new(Strict: 1e-9);

    public override Data[] Make(int n) =>
    [
        Data.Input(n, i => new Option(Data.Noise(i, 1, 80, 120), Data.Noise(i, 2, 80, 120), Data.Noise(i, 3, 0.25f, 3),
            Data.Noise(i, 4, 0.01f, 0.06f), Data.Noise(i, 5, 0.1f, 0.5f))),
        Data.Scratch<double>(n * (Steps + 1)), Data.Output<double>(n),
    ];

    public override object[] Numbers(int n, Data[] data) => [Steps];

    static double Price(Option option, Span<double> values)
    {
        int steps = values.Length - 1;
        double dt = option.Years / steps, growth = Math.Exp(option.Rate * dt);
        double up = Math.Exp(option.Volatility * Math.Sqrt(dt)), down = 1 / up;
        double chance = (growth - down) / (up - down), ifUp = chance / growth, ifDown = (1 - chance) / growth;
        for (int j = 0; j <= steps; j++)
            values[j] = Math.Max(option.Strike - option.Spot * Math.Pow(up, 2 * j - steps), 0);
        for (int step = steps - 1; step >= 0; step--)
        {
            double spot = option.Spot * Math.Pow(down, step);
            for (int j = 0; j <= step; j++)
            {
                values[j] = Math.Max(ifUp * values[j + 1] + ifDown * values[j], option.Strike - spot);
                spot *= up * up;
            }
        }
        return values[0];
    }
}
