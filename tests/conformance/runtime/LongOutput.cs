using System;
using System.IO;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// All of a long output arrives, or the launch throws at the line that found no room.
public class LongOutput : Case
{
    const int Lines = 12_000, Width = 500;

    [EntryPoint]
    static void Print(string line) => Parallel.For(0, Lines, _ => Console.WriteLine(line));

    public override void Check(HybRunner runner)
    {
        bool isLimited = Environment.GetEnvironmentVariable("HYBRIDIZER_OUTPUT_BYTES") is not null;
        TextWriter console = Console.Out;
        var text = new StringWriter { NewLine = "\n" };
        Console.SetOut(text);
        try
        {
            runner.Bind(Print)(new string('x', Width - 1));
            Expect.True(!isLimited, "a full log is a fault");
            Expect.Same(Lines * Width, text.GetStringBuilder().Length, "characters");
        }
        catch (InvalidOperationException full) when (isLimited)
        {
            Expect.True(full.Message.Contains("HYBRIDIZER_OUTPUT_BYTES") && full.Message.Contains("LongOutput.cs(12,"),
                full.Message);
        }
        finally
        {
            Console.SetOut(console);
        }
    }
}
