using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Entry points and lambdas return whatever can cross.</summary>
public sealed class Results : Case
{
    [EntryPoint]
    static long ResultsSum(IntResidentArray values)
    {
        long sum = 0;
        Parallel.For(0, (int)values.Count, i => Interlocked.Add(ref sum, values[i]));
        return sum;
    }

    [EntryPoint]
    static (double Mean, int[] Same, string Text, long, long) Describe(int[] values) =>
        (values[0] / 2.0, values, values.Length > 1 ? "many" : "one", 4, 5);

    [EntryPoint]
    static T First<T>(ReadOnlySpan<T> values) => values[0];

    [EntryPoint]
    static int[] Squares(int count)
    {
        var squares = new int[count];
        Parallel.For(0, count, i => squares[i] = i * i);
        return squares;
    }

    [EntryPoint]
    static void Nothing() { }

    public override void Check(HybRunner runner)
    {
        using var resident = new IntResidentArray(1000);
        resident.AsSpan().Fill(3);
        int[] values = [5, 6];
        Expect.Same(3000, runner.Bind(ResultsSum)(resident));
        Expect.Same((2.5, values, "many", 4, 5), runner.Bind(Describe)(values));
        Expect.Same(5, runner.Bind(First<int>)(values));
        Expect.Same([0, 1, 4], runner.Bind(Squares)(3));
        Expect.Throws<IndexOutOfRangeException>(() => runner.Bind(Describe)([]));

        dynamic wrapped = runner.Wrap(typeof(Results)), kernels = runner;
        Expect.Same(3000, (long)kernels.ResultsSum(resident));
        Expect.Same(5, (int)wrapped.First(values));
        Expect.Same([0, 1], (int[])wrapped.Squares(2));
        Expect.Same(0, (int)wrapped.Nothing());

        Expect.Same(true, runner.Run(() => resident[1] == 3));
        Expect.Same(11, runner.Run(() =>
        {
            int sum = 0;
            Parallel.For(0, values.Length, i => Interlocked.Add(ref sum, values[i]));
            return sum;
        }));
        int late = 1;
        ResultsReader read = runner.Run<ResultsReader>(() => () => late);
        late = 2;
        Expect.Same(2, read(), "a delegate still shares its variable");
        Expect.Same(6.5m, runner.Run(() => values[1] + 0.5m));
        Expect.Same(null, runner.Run(() => values[0] > 9 ? 1 : (int?)null));
        Expect.Same("5 and 6", runner.Run(() => $"{values[0]} and {values[1]}"));
        Expect.Same(11, runner.Run<object>(() => values.Sum()));
        Expect.True(ReferenceEquals(resident, runner.Run(() => resident)), "a resident array is the same");
        ResultsNode chain = runner.Run(() => new ResultsNode(values, new ResultsNode(null, null)));
        Expect.True(chain.Values == values && chain.Next.Next is null, "new objects");
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.Run(() => resident[0])), "the result");
    }
}

sealed record ResultsNode(int[] Values, ResultsNode Next);

delegate int ResultsReader();
