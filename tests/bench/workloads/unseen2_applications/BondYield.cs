using Hybridizer.Runtime.CUDAImports;

/// <summary>The yield to maturity of bonds with two coupons a year, by Newton's method.</summary>
public sealed class BondYield() : Unseen(2, "bond_yield")
{
    const double FaceValue = 100, Accuracy = 1e-10;
    const int MostIterations = 20;

    /// <param name="FirstPeriod">The part of a period that is left until the next coupon.</param>
    public readonly record struct Bond(double Price, double Coupon, double FirstPeriod, int Payments);

    [EntryPoint]
    public static void Run(Bond[] bonds, double[] yields) => Parallel.For(0, bonds.Length, i =>
    {
        double rate = bonds[i].Coupon / bonds[i].Price;
        for (int iteration = 0; iteration < MostIterations; iteration++)
        {
            var (value, slope) = PresentValue(bonds[i], rate);
            double correction = (value - bonds[i].Price) / slope;
            rate -= correction;
            if (Math.Abs(correction) < Accuracy) break;
        }
        yields[i] = 2 * rate;
    });

    public override Sizes Sizes => new(500_000, 203);

    public override Tolerances Tolerances => new(Strict: 1e-9);

    public override Data[] Make(int n) =>
    [
        Data.Input(n, i => new Bond(Data.Noise(i, 1, 90, 108), Data.Noise(i, 2, 1, 4), Data.Noise(i, 3, 0.01f, 1),
            4 + Below(57, i, 4))),
        Data.Output<double>(n),
    ];

    public override Job Arrange(int n, Data[] data, object[] arrays) => Job.Of(arrays);

    static (double Value, double Slope) PresentValue(Bond bond, double rate)
    {
        double value = 0, slope = 0;
        for (int payment = 0; payment < bond.Payments; payment++)
        {
            double time = bond.FirstPeriod + payment;
            double amount = payment == bond.Payments - 1 ? bond.Coupon + FaceValue : bond.Coupon;
            double discounted = amount * Math.Pow(1 + rate, -time);
            value += discounted;
            slope -= time * discounted;
        }
        return (value, slope / (1 + rate));
    }
}
