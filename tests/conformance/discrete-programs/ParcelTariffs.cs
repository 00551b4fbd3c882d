// Shipping quotes from covariant sources of parcels and contravariant pricing rules.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class ParcelTariffs : Case
{
    public class Parcel(int grams)
    {
        public int Grams => grams;
        public virtual int Billable => (grams + 99) / 100 * 100;
    }

    public class Crate(int grams, int litres) : Parcel(grams)
    {
        public int Litres => litres;
        public override int Billable => Math.Max(base.Billable, litres * 200);
    }

    public interface IRule<in T> { decimal Price(T item); }

    public interface IDepot<out T> { IReadOnlyList<T> Waiting { get; } }

    public class ByWeight(decimal perKilo) : IRule<Parcel>
    {
        public decimal Price(Parcel item) => Math.Round(item.Billable * perKilo / 1000, 2);
    }

    public class Bulky : IRule<Crate>
    {
        decimal IRule<Crate>.Price(Crate item) => item.Litres switch { < 10 => 0, < 40 => 2.5m, _ => 9.99m };
    }

    public class Yard(List<Crate> crates) : IDepot<Crate>
    {
        public IReadOnlyList<Crate> Waiting => crates;
    }

    static int Heaviest(IDepot<Parcel> depot, Func<Parcel, int> weigh) => depot.Waiting.Max(weigh);

    [EntryPoint]
    public static void Quote(Yard[] yards, IRule<Crate>[] rules, decimal[] totals, int[] heaviest) =>
        Parallel.For(0, yards.Length, i =>
        {
            Func<Parcel, bool> accepted = parcel => parcel.Grams < 9000;
            foreach (Crate crate in yards[i].Waiting.Where<Crate>(accepted))
                totals[i] += rules.Sum(rule => rule.Price(crate));
            heaviest[i] = Heaviest(yards[i], parcel => parcel.Billable);
        });

    public override void Check(HybRunner runner)
    {
        var random = new Random(3);
        var yards = new Yard[20];
        for (int i = 0; i < yards.Length; i++)
            yards[i] = new([.. Enumerable.Range(0, 1 + i % 6).Select(_ => new Crate(random.Next(10000), random.Next(60)))]);
        IRule<Crate>[] rules = [new ByWeight(1.35m), new Bulky()];
        decimal[] want = new decimal[20], got = new decimal[20];
        int[] wantHeaviest = new int[20], gotHeaviest = new int[20];
        Quote(yards, rules, want, wantHeaviest);
        runner.Wrap(this).Quote(yards, rules, got, gotHeaviest);
        Expect.Same(want, got, "totals");
        Expect.Same(wantHeaviest, gotHeaviest, "heaviest");
    }
}
