using System;
using System.IO;
using System.Text;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A second way to run a launch, on the same memory.</summary>
/// <param name="Name">For messages.</param>
/// <param name="Action">Runs it.</param>
internal sealed unsafe record Reference(string Name, Action Action)
{
    /// <summary>.NET where it can do what the kernel does, else OMP. Null, with the reason, if neither can.</summary>
    internal static Reference? Choose(LaunchCall call, out string reason)
    {
        HybTraits traits = call.Entry->Traits;
        reason = traits.HasFlag(HybTraits.UsesAddresses) ? "it turns an integer into a pointer"
            : traits.HasFlag(HybTraits.CallsNative) ? ".NET cannot run its native functions"
            : traits.HasFlag(HybTraits.Cooperates) ? "its threads work together, so .NET cannot run it"
            : "";
        if (reason is "") return new Reference(".NET", () => DirectCall.Run(call));
        if (traits.HasFlag(HybTraits.UsesAddresses)) return null;
        bool isOpenMP = call.Kernel.Satellite.Flavor == Flavors.OpenMP;
        if (!isOpenMP && call.FindOnOpenMP() is { } twin) return new Reference(Flavors.OpenMP, () => Run(call, twin));
        reason += isOpenMP
            ? ", and OMP, the other reference, is the flavor that ran it"
            : ", and the OMP flavor is not built";
        return null;
    }

    /// <summary>Returns what it threw. It prints nothing, since the launch has.</summary>
    internal Exception? RunQuietly()
    {
        TextWriter output = Console.Out, error = Console.Error;
        Console.SetOut(new Muffler(output));
        Console.SetError(new Muffler(error));
        Muffler.IsInReference.Value = true;
        try
        {
            Action();
            return null;
        }
        catch (Exception thrown)
        {
            while (thrown is AggregateException { InnerException: { } inner }) thrown = inner;
            return thrown;
        }
        finally
        {
            Muffler.IsInReference.Value = false;
            Console.SetOut(output);
            Console.SetError(error);
        }
    }

    static void Run(LaunchCall call, Kernel twin)
    {
        Launch launch =
            Launch.Begin(new HybRunner(twin.Satellite), twin, call.Settings with { Stream = 0 }, call.Target);
        try
        {
            for (int index = 0; index < call.Arguments.Length; index++) call.Arguments[index].PassTo(launch, index);
            launch.Run();
        }
        finally
        {
            launch.End();
        }
    }

    // Drops what the reference and its parallel loops write, but not what the program's other threads do.
    sealed class Muffler(TextWriter console) : TextWriter
    {
        internal static readonly AsyncLocal<bool> IsInReference = new();

        public override Encoding Encoding => console.Encoding;

        TextWriter Target => IsInReference.Value ? Null : console;

        public override void Write(char value) => Target.Write(value);

        public override void Write(char[] buffer, int index, int count) => Target.Write(buffer, index, count);

        public override void Write(string? value) => Target.Write(value);

        public override void WriteLine(string? value) => Target.WriteLine(value);

        public override void Flush() => console.Flush();
    }
}
