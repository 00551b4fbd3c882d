using Hybridizer.Runtime.CUDAImports;

record Quote(double Price, double StandardError);

/// <summary>Pays what the mean of a stock's price, at evenly spaced fixings, exceeds the strike by.</summary>
record AsianCall(double Spot, double Strike, double Rate, double Volatility, double Years, int Fixings)
{
    public bool IsSensible => Spot is > 0 and < 1e9 && Strike >= 0 && Rate is > -1 and < 1 &&
        Volatility is >= 0 and < 5 && Years is > 0 and < 100 && Fixings > 0;

    /// <summary>The Monte Carlo price under Black and Scholes's model.</summary>
    public Quote Price(int paths)
    {
        double sum = 0, sumOfSquares = 0;
        Parallel.For(0, paths, path =>
        {
            double payoff = DiscountedPayoff(new HybRandom(seed: 1, stream: (ulong)path));
            CUDAIntrinsics.AtomicAdd(ref sum, payoff);
            CUDAIntrinsics.AtomicAdd(ref sumOfSquares, payoff * payoff);
        });
        double mean = sum / paths;
        double variance = Math.Max(sumOfSquares - sum * mean, 0) / (paths - 1);
        return new Quote(mean, Math.Sqrt(variance / paths));
    }

    double DiscountedPayoff(HybRandom random)
    {
        double interval = Years / Fixings;
        double drift = (Rate - Volatility * Volatility / 2) * interval, spread = Volatility * Math.Sqrt(interval);
        double stock = Spot, total = 0;
        for (int fixing = 0; fixing < Fixings; fixing++)
        {
            stock *= Math.Exp(drift + spread * random.NextNormalDouble());
            total += stock;
        }
        return Math.Exp(-Rate * Years) * Math.Max(total / Fixings - Strike, 0);
    }
}
