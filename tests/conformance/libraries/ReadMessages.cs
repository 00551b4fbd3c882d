using System;
using Hybridizer.Runtime.CUDAImports;

// A handler reads the message that was formatted for a throw, with its formats and alignments.
public class ReadMessages : Case
{
    static void Fail(int n) => throw new FormatException($"bad {n,-4:X}|{$"{n,3}<",6}{(int?)n}{DayOfWeek.Monday}");

    [EntryPoint]
    static void Run(int n, char[] message)
    {
        try
        {
            Fail(n);
        }
        catch (FormatException error)
        {
            error.Message.CopyTo(message);
        }
    }

    // The constructor takes its one string for the parameter's name.
    [EntryPoint]
    static void Misname(int n, char[] message)
    {
        try
        {
            throw new ArgumentOutOfRangeException($"{n:D4} is too large");
        }
        catch (ArgumentException error) when (message.Length > 0)
        {
            (error.ParamName + error.Message).CopyTo(message);
        }
    }

    // Nothing but a number goes to it.
    [EntryPoint]
    static void Refuse(int n) => throw new ArgumentException("bad " + n, "item" + n);

    public override void Check(HybRunner runner)
    {
        char[] want = new char[128], got = new char[128];
        Run(12, want);
        runner.Bind(Run)(12, got);
        Expect.Same(want, got);

        Misname(12, want);
        runner.Bind(Misname)(12, got);
        Expect.Same(want, got, "a formatted name");
        Expect.Throws<ArgumentOutOfRangeException>(() => runner.Bind(Misname)(12, []), "0012 is too large");
        Expect.Throws<ArgumentException>(() => runner.Bind(Refuse)(12), "bad 12", "(Parameter 'item12')");
    }
}
