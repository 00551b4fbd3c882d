using System;
using Hybridizer.Runtime.CUDAImports;

// .NET's own formatting runs in the kernel, and asks the culture for its formats. The `object` leaves that call open.
public class InvariantReport : Case
{
    [EntryPoint]
    public static void Write(object label, double value, char[] text)
    {
        string line = FormattableString.Invariant($"{label}: {value / 2,6:F2}");
        line.CopyTo(text);
    }

    public override void Check(HybRunner runner)
    {
        char[] want = new char[16], got = new char[16];
        Write("half", 3, want);
        runner.Bind(Write)("half", 3, got);
        Expect.Same(want, got);
    }
}
