using System;
using System.Diagnostics;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>An entry point that has no satellite for this machine, so that its launches call the method.</summary>
internal sealed class DotNetKernel(KernelMethod method, BuildRecord record)
{
    static readonly ReflectionCache<KernelMethod, Kernel> Known = new();

    // Nothing tells which launches conflict, so all take turns. Their parallel loops still use every core.
    static readonly object Gate = new();

    static int isAnnounced;

    internal KernelMethod Method => method;

    internal string Name => method.ToString();

    internal static Kernel Find(KernelMethod method, BuildRecord record) => Known.GetOrAdd(method, _ =>
    {
        var kernel = new DotNetKernel(method, record);
        if (GridUse.Find(method.Code) is { } use) throw kernel.Refusal(use.ToString());
        if (Interlocked.Exchange(ref isAnnounced, 1) == 0)
            HybLog.Write(HybLogLevel.Warning, $"kernels run as ordinary .NET methods: {record.Explanation}");
        return new Kernel(kernel);
    });

    internal void Run(LaunchCall call)
    {
        lock (Gate)
        {
            KeptGraph[] allKept = Keeper.AllKept;
            foreach (KeptGraph kept in allKept) kept.Keeper.RefreshHost();
            using var launch = new GridlessLaunch(() => Refusal($"a thread index or barrier{CallerLine()}"));
            try
            {
                Launch.RunInDotNet(call);
            }
            catch (Exception) when (launch.Refusal is not null)
            {
                // Whatever followed from the refusal gives way to it.
            }
            finally
            {
                foreach (KeptGraph kept in allKept) kept.Keeper.IsStale = true;
            }
            if (launch.Refusal is { } refusal) throw refusal;
            call.Closure?.RequireUnchanged(Name);
        }
    }

    internal NotSupportedException Refusal(string need) =>
        new($"{Name} cannot run as an ordinary .NET method, since it uses {need}. " +
            $"It needs a satellite, but {record.Explanation}.");

    static string CallerLine() => Array.Find(new StackTrace(fNeedFileInfo: true).GetFrames(),
        each => each.GetFileName() is not null && each.GetMethod()?.Module != typeof(Launch).Module) is { } frame
        ? $" at {frame.GetFileName()}({frame.GetFileLineNumber()},{frame.GetFileColumnNumber()})"
        : "";
}
