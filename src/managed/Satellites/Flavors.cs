using System;
using System.Collections.Generic;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Decides which flavors a runner may use, best first.</summary>
internal static class Flavors
{
    internal const string Cuda = "CUDA", OpenMP = "OMP", Vector = "AVX", Vector2 = "AVX2", Vector512 = "AVX512";
    internal const string BestCpu = "AUTOCPU";

    internal static readonly string[] All = [Cuda, OpenMP, Vector, Vector2, Vector512];

    static int noticeGiven;

    internal static List<string> Choose(string wanted)
    {
        if (Environment.GetEnvironmentVariable("HYBRIDIZER_FLAVOR") is { Length: > 0 } setting)
        {
            string forced = setting.ToUpperInvariant();
            if (forced == BestCpu) return ForThisProcessor(Vector512, Vector2, Vector, OpenMP);
            if (Array.IndexOf(All, forced) >= 0) return ForThisProcessor(forced);
            throw new ApplicationException(
                $"HYBRIDIZER_FLAVOR is '{setting}'; it must be {string.Join(", ", All)} or {BestCpu}.");
        }
        if (wanted == Cuda && NativeRuntime.hyb_find_gpu() != HybStatus.Ok)
        {
            string cause = NativeRuntime.LastMessage;
            if (Interlocked.Exchange(ref noticeGiven, 1) == 0)
                Console.Error.WriteLine($"hybridizer: no GPU, so kernels run on the CPU: {cause}");
            wanted = BestCpu;
        }
        return wanted switch
        {
            BestCpu => ForThisProcessor(Vector512, Vector2, Vector, OpenMP),
            Vector => ForThisProcessor(Vector2, Vector),
            _ => ForThisProcessor(wanted),
        };
    }

    static List<string> ForThisProcessor(params string[] flavors)
    {
        var usable = new List<string>(flavors);
        usable.RemoveAll(flavor => NativeRuntime.hyb_processor_runs(flavor) == 0);
        return usable.Count > 0
            ? usable
            : throw new ApplicationException($"This processor cannot run the {flavors[^1]} flavor.");
    }
}
