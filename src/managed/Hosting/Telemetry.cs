using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Whether anything listens to <see cref="Instruments"/>. Making those takes longer than a small program's kernels do,
/// so it waits until .NET's library for them is loaded, without which nothing in the process can listen.
/// </summary>
internal static class Telemetry
{
    const string DiagnosticsLibrary = "System.Diagnostics.DiagnosticSource";

    // Tools such as dotnet-counters listen from outside, and find only a Meter that exists.
    const int PublishingDelayMilliseconds = 1000;

    static int isStarted;
    static bool mayHaveListeners;

    internal static bool IsOn
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => mayHaveListeners && HasListeners();
    }

    /// <summary>Calls a routine of one of CUDA's libraries. Unless it declines, that counts as a launch.</summary>
    internal static bool TryRoutine(string name, Func<bool> routine) =>
        IsOn ? Instruments.Measure(name, Flavors.Cuda, routine) : routine();

    internal static void Start()
    {
        if (Interlocked.Exchange(ref isStarted, 1) == 1) return;
        // A handler or a thread would keep a plug-in's copy of this library from unloading.
        if (!Lifetime.IsCollectible) AppDomain.CurrentDomain.AssemblyLoad += OnLoad;
        if (Lifetime.IsCollectible || Array.Exists(AppDomain.CurrentDomain.GetAssemblies(), IsDiagnosticsLibrary))
        {
            Publish();
            return;
        }
        Warmup.RunBeside(() =>
        {
            Thread.Sleep(PublishingDelayMilliseconds);
            Publish();
        });
    }

    static void OnLoad(object? _, AssemblyLoadEventArgs loaded)
    {
        if (IsDiagnosticsLibrary(loaded.LoadedAssembly)) mayHaveListeners = true;
    }

    static bool IsDiagnosticsLibrary(Assembly assembly) => LoadContexts.HasName(assembly, DiagnosticsLibrary);

    static void Publish()
    {
        HasListeners();
        mayHaveListeners = true;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool HasListeners() => Instruments.HaveListeners;
}
