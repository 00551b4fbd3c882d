// Parses GPS fixes, geohashes them and charges a toll by zone.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class GeoFences : Case
{
    public readonly record struct Fix(double Latitude, double Longitude)
    {
        public static Fix Parse(string text)
        {
            string[] parts = text.Split(',', StringSplitOptions.TrimEntries);
            var culture = CultureInfo.InvariantCulture;
            return new(double.Parse(parts[0], culture), double.Parse(parts[1], culture));
        }
    }

    static string Geohash(Fix fix, int length)
    {
        Span<(double Low, double High)> ranges = [(-180, 180), (-90, 90)];
        var hash = new StringBuilder(length);
        for (int bit = 0, digit = 0; hash.Length < length; bit++)
        {
            ref var range = ref ranges[bit % 2];
            double middle = (range.Low + range.High) / 2;
            bool above = (bit % 2 == 0 ? fix.Longitude : fix.Latitude) >= middle;
            (above ? ref range.Low : ref range.High) = middle;
            digit = (digit << 1 | Convert.ToInt32(above)) & 31;
            if (bit % 5 == 4) hash.Append("0123456789bcdefghjkmnpqrstuvwxyz"[digit]);
        }
        return hash.ToString();
    }

    static double Kilometres(in Fix a, in Fix b)
    {
        static double Haversine(double degrees) => (1 - double.CosPi(degrees / 180)) / 2;
        double shrink = double.CosPi(a.Latitude / 180) * double.CosPi(b.Latitude / 180);
        double h = Haversine(b.Latitude - a.Latitude) + shrink * Haversine(b.Longitude - a.Longitude);
        return 12742 * Math.Asin(Math.Sqrt(h));
    }

    [EntryPoint]
    public static void Charge(string[][] trips, Dictionary<string, decimal> rates, decimal[] tolls) =>
        Parallel.For(0, trips.Length, t =>
        {
            Fix[] fixes = Array.ConvertAll(trips[t], Fix.Parse);
            foreach (var (start, end) in fixes.Zip(fixes.Skip(1)))
                if (rates.TryGetValue(Geohash(end, 3), out decimal rate))
                    tolls[t] += Math.Round(rate * (decimal)Kilometres(start, end), 2, MidpointRounding.AwayFromZero);
        });

    public override void Check(HybRunner runner)
    {
        string[][] trips = [["48.85, 2.35", "48.80, 2.13", "51.50, -0.12"], ["51.4, -0.3", "51.5, -0.1"], ["0, 0"]];
        Dictionary<string, decimal> rates = new() { ["u09"] = 0.15m, ["gcp"] = 0.225m };
        decimal[] want = new decimal[3], got = new decimal[3];
        Charge(trips, rates, want);
        runner.Bind(Charge)(trips, rates, got);
        Expect.True(want[0] > 0, "a toll is due");
        Expect.Same(want, got);
    }
}
