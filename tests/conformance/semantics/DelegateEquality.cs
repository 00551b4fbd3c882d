using System;
using Hybridizer.Runtime.CUDAImports;

// Delegates are equal if they run one method on one target, however that method was named.
public class DelegateEquality : Case
{
    public interface IGauge { int Read(); }

    public class Gauge : IGauge
    {
        public virtual int Read() => 1;
    }

    public sealed class FineGauge : Gauge
    {
        public override int Read() => 2;
        public Func<int> Coarse() => base.Read;
    }

    [EntryPoint]
    public static void Run(Gauge gauge, Func<int> given, int[] items, bool[] results)
    {
        Func<int> byClass = gauge.Read, byInterface = ((IGauge)gauge).Read, ofItems = items.FirstItem;
        Func<int>? absent = items.Length == 0 ? byClass : null;
        results[0] = given == byClass;
        results[1] = byInterface != byClass;
        results[2] = gauge is FineGauge fine && fine.Coarse() == byClass;
        results[3] = byClass == new Gauge().Read;
        results[4] = ofItems == items.FirstItem;
        results[5] = absent == byClass;
    }

    public override void Check(HybRunner runner)
    {
        foreach (Gauge gauge in new[] { new Gauge(), new FineGauge() })
        {
            bool[] want = [true, false, false, false, true, false], direct = new bool[6], got = new bool[6];
            Run(gauge, gauge.Read, [1], direct);
            runner.Bind(Run)(gauge, gauge.Read, [1], got);
            Expect.Same(want, direct, ".NET");
            Expect.Same(want, got);
        }
    }
}

static class DelegateEqualityExtensions
{
    public static int FirstItem(this int[] items) => items[0];
}
