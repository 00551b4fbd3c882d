using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.ExceptionServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Each kind of fault comes to the catch of its .NET type, through calls of every kind and the finally blocks between.
public class Catches : Case
{
    class Rejected(int code) : Exception("rejected")
    {
        public readonly int Code = code;
    }

    sealed class Refused(int code) : Rejected(code);

    abstract class Source
    {
        public abstract int Read(int i);
    }

    sealed class Table(int[] values) : Source
    {
        public override int Read(int i) => values[i];
    }

    sealed class Closed : Source
    {
        public override int Read(int i) => throw (i % 2 == 0 ? new Rejected(i) : new Refused(-i));
    }

    static int Fail(int way, int i, int[] small, object boxed)
    {
        switch (way)
        {
            case 0: return small[i];
            case 1: return (i % 2 == 0 ? null : small)[0];
            case 2: return (int.MinValue + i % 2) / (i % 3 - 1);
            case 3: return checked(i * 500_000_000 + (byte)(i * 40f));
            case 4: return (int)(i % 2 == 0 ? boxed : small);
            case 5: return small.AsSpan(i % 5)[0];
            case 6: return new List<int> { 1, 2 }[i % 3];
            case 7: return (i % 3 == 0 ? new Table(small) : (Source)new Closed()).Read(i);
            case 8: return new int[i % 3 - 1].Length;
            case 9: return (int)checked((ulong)i - 5);
            case 10: return small.Where(x => x > i).First();
            default:
                object[] words = new string[1];
                words[0] = i % 2 == 0 ? "word" : boxed;
                return 1;
        }
    }

    static int Descend(int depth, Func<int> last, ref int unwound)
    {
        try { return depth == 0 ? last() : Descend(depth - 1, last, ref unwound) + 1; }
        finally { unwound++; }
    }

    static long ByType(int way, int i, int[] small, object boxed)
    {
        int unwound = 0;
        try { return Descend(i % 4, () => Fail(way, i, small, boxed), ref unwound) * 100L + unwound; }
        catch (IndexOutOfRangeException) { return -10 - unwound; }
        catch (NullReferenceException) { return -20 - unwound; }
        catch (DivideByZeroException) { return -30 - unwound; }
        catch (ArithmeticException) { return -40 - unwound; }
        catch (InvalidCastException) { return -50 - unwound; }
        catch (ArgumentOutOfRangeException) { return -60 - unwound; }
        catch (Refused error) { return 1000 * error.Code; }
        catch (Rejected error) { return 2000 * error.Code; }
        catch (InvalidOperationException) { return -70 - unwound; }
        catch { return -80 - unwound; }
    }

    static IEnumerable<int> Counted(int[] small, int[] log)
    {
        try
        {
            for (int i = 0; ; i++) yield return small[i];
        }
        finally { log[0] += 100; }
    }

    // Variables keep what they had at the fault, and a later exception replaces an earlier one.
    static long Control(int i, int[] small)
    {
        long trail = 0;
        int[] log = [0];
        Exception kept = null;
        for (int round = 0; round < 4; round++)
        {
            try
            {
                try
                {
                    trail = trail * 7 + 1;
                    trail += small[i % 3 + round];
                    if (round == 1) continue;
                    foreach (int value in Counted(small, log)) trail += 6 / (value - i);
                }
                catch (DivideByZeroException) when (round == 0) { throw; }
                finally
                {
                    try { trail += small[round + 1]; }
                    catch (IndexOutOfRangeException) { trail += 3; }
                    if (round == 2 && i % 2 == 0) throw new Rejected(round);
                }
            }
            catch (SystemException error) { kept ??= error; }
            catch (Rejected) { break; }
        }
        try { if (kept is not null) ExceptionDispatchInfo.Capture(kept).Throw(); }
        catch (Exception error) { trail += error == kept ? error.HResult : 0; }
        return trail + log[0];
    }

    [EntryPoint]
    static void Run(int[] small, object boxed, long[] results, string[] texts) => Parallel.For(0, results.Length, n =>
    {
        int way = n % 13, i = n / 13;
        results[n] = way < 12 ? ByType(way, i, small, boxed) : Control(i, small);
        try { Fail(way, i, small, boxed); }
        catch (Exception error) { texts[n] = error.Message; }
    });

    public override void Check(HybRunner runner)
    {
        long[] want = new long[13 * 12], got = new long[want.Length];
        string[] wantedMessages = new string[want.Length], messages = new string[want.Length];
        Run([3, 5, 7], 9, want, wantedMessages);
        runner.Bind(Run)([3, 5, 7], 9, got, messages);
        Expect.Same(want, got);
        Expect.Same(wantedMessages, messages, "messages");
    }
}

// A filter runs before the finally blocks inside it, in whichever method they are, and one that throws says no.
public class FiltersRunFirst : Case
{
    static bool Note(ref long trail, int digit, bool answer)
    {
        trail = trail * 10 + digit;
        return answer;
    }

    static void Inner(int i, ref long trail)
    {
        try
        {
            try { throw i % 2 == 0 ? new FormatException() : new ArgumentException("odd", nameof(i)); }
            finally { Note(ref trail, 1, true); }
        }
        catch (FormatException) when (Note(ref trail, 2, i % 4 == 0))
        {
            Note(ref trail, 3, true);
            if (i % 8 == 0) throw;
        }
        finally { Note(ref trail, 4, true); }
    }

    static void Middle(int i, ref long trail)
    {
        try { Inner(i, ref trail); }
        catch (ArgumentNullException) { Note(ref trail, 0, true); }
    }

    [EntryPoint]
    static void Run(long[] trails) => Parallel.For(0, trails.Length, i =>
    {
        long trail = 9;
        int seen = 0;
        try { Middle(i, ref trail); }
        catch (Exception) when (Note(ref trail, 5, true) && 6 / (i % 3) == 3) { Note(ref trail, 6, true); }
        catch (ArgumentException error) when ((seen = error.ParamName.Length) > 0) { Note(ref trail, 7, true); }
        catch (FormatException) { Note(ref trail, 8, true); }
        trails[i] = trail * 10 + seen;
    });

    public override void Check(HybRunner runner)
    {
        long[] want = new long[48], got = new long[48];
        Run(want);
        runner.Bind(Run)(got);
        Expect.Same(want, got);
    }
}
