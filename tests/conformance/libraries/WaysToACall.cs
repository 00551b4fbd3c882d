using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Each class comes to its virtual call by one indirect way only, which the build has to follow.
public class WaysToACall : Case
{
    public abstract class Digit { public abstract int Value { get; } }
    public class Of<T> : Digit where T : struct { public override int Value => Unsafe.SizeOf<T>(); }
    public class Holder { public Digit First, Second; }

    [InlineArray(2)] struct Pair { Digit element; }
    struct Left { public Digit Item; }
    record struct Right(Digit Item);

    static void Assign(out Digit place, Digit value) => place = value;
    static void Fill(object[] places, object value) => places[0] = value;

    static int Sum(int i)
    {
        var own = new Holder();
        Assign(out own.First, new Of<byte>());
        Unsafe.Add(ref own.First, i < 0 ? 0 : 1) = new Of<short>();
        var covariant = new Of<int>[1];
        Fill(covariant, new Of<int>());
        var pair = new Pair();
        pair[i % 2] = new Of<long>();
        var left = new Left { Item = new Of<decimal>() };
        var functions = new List<Func<int>> { () => i, () => 2 };
        IEnumerable<Digit> sequence = new[] { new Of<Half>() };
        Func<string> bound = ((object)i.Equals(0)).ToString;
        return own.First.Value + own.Second.Value + covariant[0].Value + pair[i % 2].Value +
            Unsafe.As<Left, Right>(ref left).Item.Value + functions.Sum(f => f()) + sequence.First().Value +
            bound().Length;
    }

    [EntryPoint]
    public static void Run(int[] results) => Parallel.For(0, results.Length, i => results[i] = Sum(i));

    public override void Check(HybRunner runner)
    {
        int[] want = new int[40], got = new int[40];
        Run(want);
        runner.Bind(Run)(got);
        Expect.Same(want, got);
    }
}
