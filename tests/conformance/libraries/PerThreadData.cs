using System;
using System.Buffers;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// What each thread keeps for itself, and what is made once for all.
public class PerThreadData : Case
{
    [ThreadStatic] static long[]? window;
    [ThreadStatic] static int calls;

    public sealed class Holder
    {
        public readonly Lazy<int[]> Squares = new(() => [0, 1, 4, 9]);
        public ArrayPool<int> Pool = ArrayPool<int>.Create(64, 2);
        public ThreadLocal<int>? Made;
        public int[]? Once, Spare;
        public Link? Chain;
    }

    public sealed record Link(int Value, Link? Next);

    [EntryPoint]
    public static void Scratch(long[] results)
    {
        calls += 10;
        Parallel.For(0, results.Length, i =>
        {
            long[] cells = window ??= new long[4];
            for (int k = 0; k < cells.Length; k++) cells[k] = (long)i * k;
            results[i] = cells[1] + cells[3];
        });
    }

    [EntryPoint]
    public static void Locals(ThreadLocal<long> given, Holder holder, long[] total, int count)
    {
        total[1] = given.Value;
        using var sums = new ThreadLocal<long[]>(() => new long[1], trackAllValues: true);
        Parallel.For(0, count, i =>
        {
            sums.Value![0] += i;
            given.Value += 2;
        });
        foreach (long[] sum in sums.Values) total[0] += sum[0];
        holder.Made = new ThreadLocal<int>(() => 5) { Value = 6 };
    }

    [EntryPoint]
    public static void Shared(Holder holder, int[] results, double[] draws) => Parallel.For(0, results.Length, i =>
    {
        int[] once = LazyInitializer.EnsureInitialized(ref holder.Once, () => new int[1 + i % 5]);
        Interlocked.Increment(ref once[^1]);
        for (Link? seen = Volatile.Read(ref holder.Chain); i % 16 == 0;)
        {
            Link? found = Interlocked.CompareExchange(ref holder.Chain, new Link(i, seen), seen);
            if (ReferenceEquals(found, seen)) break;
            seen = found;
        }
        int[] spare = Interlocked.Exchange(ref holder.Spare, null) ?? new int[1 + i % 9];
        spare[^1] = i;
        int own = spare[^1];
        Volatile.Write(ref holder.Spare, spare);
        int[] rented = ArrayPool<int>.Shared.Rent(i % 40), other = holder.Pool.Rent(i % 70 + 1);
        other[^(i % 70 + 1)] = new Lazy<int>(() => own).Value;
        results[i] = holder.Squares.Value[i % 4] + 10 * rented.Length + 1000 * other[^(i % 70 + 1)];
        ArrayPool<int>.Shared.Return(rented);
        holder.Pool.Return(other);
        draws[i] = Random.Shared.NextDouble();
    });

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        long[] results = new long[5000], total = new long[2];
        calls = 3;
        kernels.Scratch(results);
        Expect.Same([.. Enumerable.Range(0, results.Length).Select(i => 4L * i)], results, "scratch");
        Expect.Same(13, calls, "the launching thread's own");

        Holder want = new(), holder = new();
        using var given = new ThreadLocal<long>(trackAllValues: true) { Value = 41 };
        kernels.Locals(given, holder, total, 3000);
        Expect.Same([2999 * 1500, 41, 6041], [total[0], total[1], given.Values.Sum()], "locals");
        int elsewhere = 0;
        var other = new Thread(() => elsewhere = holder.Made!.Value);
        other.Start();
        other.Join();
        Expect.Same((6, 5), (holder.Made!.Value, elsewhere), "a ThreadLocal that came back");

        int[] wantResults = new int[2000], gotResults = new int[2000];
        double[] draws = new double[2000], laterDraws = new double[2000];
        Shared(want, wantResults, draws);
        kernels.Shared(holder, gotResults, draws);
        Expect.Same(wantResults, gotResults, "lazy and pooled");
        Expect.Same((true, 2000), (holder.Squares.IsValueCreated, holder.Once![^1]), "made once");
        int links = 0;
        for (Link? link = holder.Chain; link is not null; link = link.Next) links++;
        Expect.Same(125, links, "links");
        kernels.Shared(new Holder(), gotResults, laterDraws);
        Expect.Same(4000, draws.Concat(laterDraws).Distinct().Count(), "distinct draws");
        Expect.True(Math.Abs(draws.Average() - 0.5) < 0.05, "the draws are uniform");
    }
}
