using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A kernel sees a token that is cancelled while it runs. Each loop would keep a GPU busy for some seconds, and no longer.
public class PolledTokens : Case
{
    const long Rounds = 1 << 28;

    [EntryPoint]
    static long Count(CancellationToken other, CancellationToken token)
    {
        long count = 0;
        while (count < Rounds && !token.IsCancellationRequested) count++;
        return other.IsCancellationRequested ? -1 : count;
    }

    [EntryPoint]
    static int Search(ParallelOptions options, int[] merges)
    {
        try
        {
            Parallel.For(0, Rounds << 14, options, () => 0L, (i, _, sum) => sum ^ i, _ => Interlocked.Increment(ref merges[0]));
            return 0;
        }
        catch (OperationCanceledException stop) when (stop.CancellationToken == options.CancellationToken)
        {
            return 1;
        }
    }

    static CancellationToken Soon()
    {
        var source = new CancellationTokenSource();
        new Thread(() =>
        {
            Thread.Sleep(40);
            source.Cancel();
        }).Start();
        return source.Token;
    }

    public override void Check(HybRunner runner)
    {
        var count = runner.Bind(Count);
        var idle = new CancellationTokenSource();
        CancellationToken other = idle.Token;
        idle.Dispose();
        Expect.Same(0, count(default, new CancellationToken(true)), "rounds with a cancelled token");
        long rounds = count(other, Soon());
        Expect.True(rounds is > 0 and < Rounds, $"{rounds} rounds");

        CancellationToken token = default;
        int[] marks = new int[64];
        void Poll() => runner.For(0, marks.Length, i =>
        {
            for (marks[i] = 1; marks[i] < Rounds / 4; marks[i]++) token.ThrowIfCancellationRequested();
        });
        token = new CancellationToken(true);
        Expect.Throws<OperationCanceledException>(Poll);
        token = Soon();
        try
        {
            Poll();
            throw new Mismatch("the loop saw no cancellation");
        }
        catch (OperationCanceledException stop)
        {
            Expect.True(stop.CancellationToken == token && Array.Exists(marks, mark => mark > 1), "another token, or too soon");
        }

        int[] merges = [0];
        var search = runner.Bind(Search);
        Expect.Same((1, 0), (search(new() { CancellationToken = token }, merges), merges[0]), "a loop that is not to start");
        Expect.Same(1, search(new() { CancellationToken = Soon() }, merges), "what the kernel caught");
        Expect.True(merges[0] > 0, "no state was merged");
    }
}
