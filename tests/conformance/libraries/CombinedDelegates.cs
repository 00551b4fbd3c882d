using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A delegate may have several targets, wrap another, and be an object.
public class CombinedDelegates : Case
{
    public delegate int Step(ref long total);

    static int Double(ref long total) => (int)(total *= 2);
    static int Add(ref long total) => (int)(total += 3);
    static string Name() => "name";

    static long Compute(int i, object given)
    {
        long total = i;
        Step? steps = null, both = new Step(Double) + Add;
        for (int k = 0; k < i % 4; k++) steps += both;
        steps += (ref long value) => (int)(value -= i);
        steps -= i % 2 == 0 ? both : Add;
        total += steps!(ref total) + steps.GetInvocationList().Length * 1000;
        total = total * 2 + (both == new Step(Double) + Add ? 1 : 0);
        total = total * 2 + (both - Add - Double is null ? 1 : 0);

        Func<object> widened = new Func<string>(Name);
        var table = new Dictionary<int, object> { [0] = widened, [1] = both, [2] = given };
        object found = table[i % 3];
        if (found is Func<string> named) total += named().Length;
        if (found is Func<int, int> function) total += new Converter<int, int>(function)(i);
        return total * 4 + (found is Delegate ? 2 : 0) + (found.Equals(both) ? 1 : 0);
    }

    [EntryPoint]
    public static void Run(object given, long[] results, object[] left) => Parallel.For(0, results.Length, i =>
    {
        results[i] = Compute(i, given);
        if (i == 0) left[0] = new Step(Add);
    });

    public sealed class Counter
    {
        public long Total;
        public event Step? Stepped;
        public Step? Before, Extended;

        public int Negate(ref long total) => (int)(total = Total - total);

        [EntryPoint]
        public void Raise()
        {
            Before = Stepped;
            Stepped!(ref Total);
            Stepped -= Double;
            // The new object leads back to the delegate that leads to it.
            var made = new Counter { Total = Stepped == new Step(Add) + Negate ? 100 : 0 };
            Extended = made.Extended = Stepped + made.Negate;
        }
    }

    static string RaiseTwice(Func<Counter, Action> bind)
    {
        var counter = new Counter { Total = 5 };
        counter.Stepped += Add;
        counter.Stepped += Double;
        counter.Stepped += counter.Negate;
        long total = 0;
        for (int round = 0; round < 2; round++)
        {
            bind(counter)();
            counter.Before!(ref total);
            counter.Extended!(ref total);
        }
        return $"{counter.Total} {total} {((Counter)counter.Extended!.Target!).Extended == counter.Extended}";
    }

    public override void Check(HybRunner runner)
    {
        Func<int, int> square = x => x * x;
        long[] want = new long[24], got = new long[24];
        object[] left = new object[1];
        Run(square, want, new object[1]);
        runner.Bind(Run)(square, got, left);
        Expect.Same(want, got);
        Expect.Same(new Step(Add), left[0]);
        Expect.Same(RaiseTwice(counter => counter.Raise), RaiseTwice(counter => runner.Bind(counter.Raise)));
    }
}
