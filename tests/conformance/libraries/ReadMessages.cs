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

    public override void Check(HybRunner runner)
    {
        char[] want = new char[32], got = new char[32];
        Run(12, want);
        runner.Bind(Run)(12, got);
        Expect.Same(want, got);
    }
}
