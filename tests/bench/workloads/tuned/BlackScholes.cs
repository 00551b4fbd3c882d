using Hybridizer.Runtime.CUDAImports;

/// <summary>The prices of European calls and puts.</summary>
public sealed class BlackScholes : Workload
{
    const float Rate = 0.02f, Volatility = 0.3f;

    [EntryPoint]
    public static void Run(int count, float[] call, float[] put, float[] spot, float[] strike, float[] years) =>
        Parallel.For(0, count, i =>
        {
            float spread = Volatility * MathF.Sqrt(years[i]);
            float d1 = (MathF.Log(spot[i] / strike[i]) + (Rate + 0.5f * Volatility * Volatility) * years[i]) / spread;
            float n1 = Normal(d1), n2 = Normal(d1 - spread);
            float discounted = strike[i] * MathF.Exp(-Rate * years[i]);
            float price = spot[i] * n1 - discounted * n2;
            put[i] = price + discounted - spot[i];
            call[i] = price;
        });

    /// <summary>The cumulative normal distribution, by Abramowitz and Stegun's polynomial.</summary>
    static float Normal(float x)
    {
        float k = 1 / (1 + 0.2316419f * MathF.Abs(x));
        float polynomial =
            k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
        float tail = 0.39894228f * MathF.Exp(-0.5f * x * x) * polynomial;
        return x > 0 ? 1 - tail : tail;
    }

    public override Sizes Sizes => new(1 << 24, 1 << 22, 10_007);

    public override Traits Traits => Traits.Tuned;

    public override Rival[] Rivals => [new(Role.Port, "black_scholes"), new(Role.Ispc, "black_scholes")];

    // Each platform has its own Exp and Log.
    public override Tolerances Tolerances => new(Strict: 1e-5);

    public override Data[] Make(int count) =>
    [
        Data.Output<float>(count), Data.Output<float>(count),
        Data.Input(count, i => Data.Noise(i, 1, 5, 30)), Data.Input(count, i => Data.Noise(i, 2, 1, 100)),
        Data.Input(count, i => Data.Noise(i, 3, 0.25f, 10)),
    ];
}
