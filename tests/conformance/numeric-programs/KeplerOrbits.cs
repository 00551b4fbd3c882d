// Solves Kepler's equation by Newton's method on dual numbers, to place planets at a date.
using System;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class KeplerOrbits : Case
{
    public readonly record struct Dual<T>(T Value, T Slope) where T : IFloatingPointIeee754<T>
    {
        public static implicit operator Dual<T>(T constant) => new(constant, T.Zero);
        public static Dual<T> operator -(Dual<T> a, Dual<T> b) => new(a.Value - b.Value, a.Slope - b.Slope);

        public static Dual<T> operator *(Dual<T> a, Dual<T> b) =>
            new(a.Value * b.Value, T.FusedMultiplyAdd(a.Slope, b.Value, a.Value * b.Slope));

        public Dual<T> Sin()
        {
            var (sin, cos) = T.SinCos(Value);
            return new(sin, cos * Slope);
        }
    }

    public sealed record Orbit(double Axis, double Eccentricity, double Periapsis, DateTime Epoch)
    {
        public TimeSpan Period => TimeSpan.FromDays(365.25 * Math.Pow(Axis, 1.5));
    }

    static T Newton<T>(Func<Dual<T>, Dual<T>> f, T x) where T : IFloatingPointIeee754<T>
    {
        for (int i = 0; i < 30; i++)
        {
            var (value, slope) = f(new(x, T.One));
            x -= value / slope;
            if (T.Abs(value) < T.CreateSaturating(1e-13)) break;
        }
        return x;
    }

    [EntryPoint]
    public static void Locate(Orbit[] orbits, DateTime start, Complex[] places) => Parallel.For(0, orbits.Length, i =>
    {
        var (axis, e, periapsis, epoch) = orbits[i];
        DateTime when = start.AddMonths(i);
        double mean = Math.IEEERemainder(Math.Tau * ((when - epoch) / orbits[i].Period), Math.Tau);
        double anomaly = Newton<double>(x => x - e * x.Sin() - mean, mean);
        Complex place = new(axis * (Math.Cos(anomaly) - e), axis * Math.Sqrt(1 - e * e) * Math.Sin(anomaly));
        places[i] = place * Complex.Exp(Complex.ImaginaryOne * double.DegreesToRadians(periapsis));
        if (i == 0) Console.WriteLine($"year {when.Year}: r = {place.Magnitude,8:F3} au, e = {e:P1}");
    });

    public override void Check(HybRunner runner)
    {
        DateTime epoch = new(2000, 1, 1), start = new(2031, 10, 31);
        Orbit[] orbits = [new(0.387, 0.206, 77, epoch), new(1, 0.017, 103, epoch), new(5.2, 0.6, 14, epoch)];
        Complex[] want = new Complex[3], got = new Complex[3];
        Locate(orbits, start, want);
        runner.Bind(Locate)(orbits, start, got);
        for (int i = 0; i < 3; i++)
            Expect.Close([want[i].Real, want[i].Imaginary], new[] { got[i].Real, got[i].Imaginary }, 1e-9);
    }
}
