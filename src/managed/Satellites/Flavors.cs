using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The names of the flavors.</summary>
internal static class Flavors
{
    internal const string Cuda = "CUDA", OpenMP = "OMP", Vector = "AVX", Vector2 = "AVX2", Vector512 = "AVX512";
    internal const string BestCpu = "AUTOCPU", DotNet = "DOTNET";

    internal static readonly string[] All = [Cuda, OpenMP, Vector, Vector2, Vector512];
}

/// <summary>Asks the native runtime which flavors a runner may use, and tells it if one was found.</summary>
internal sealed unsafe class FlavorSearch
{
    readonly HybFlavorSearch native;

    internal FlavorSearch(string wanted)
    {
        HybFlavorSearch search;
        string setting = Environment.GetEnvironmentVariable("HYBRIDIZER_FLAVOR") ?? "";
        if (NativeRuntime.hyb_flavor_search_begin(wanted, setting, &search) != HybStatus.Ok)
            throw new ApplicationException(NativeRuntime.LastMessage);
        native = search;
        for (int index = 0; index < search.Count; index++)
            Flavors.Add(Marshal.PtrToStringUTF8((nint)search.Flavors[index])!);
    }

    /// <summary>Best first.</summary>
    internal List<string> Flavors { get; } = [];

    internal void Succeed() => End(isFound: 1);

    internal ApplicationException Fail(List<string> pathsTried)
    {
        End(isFound: 0);
        return new($"{NativeRuntime.LastMessage} Paths tried:\n  {string.Join("\n  ", pathsTried)}");
    }

    void End(int isFound)
    {
        HybFlavorSearch search = native;
        NativeRuntime.hyb_flavor_search_end(&search, isFound);
    }
}
