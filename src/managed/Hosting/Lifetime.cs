using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// This library lasts as long as the process or, if a plug-in has its own copy, as that plug-in. Then nothing outside
/// it may be left holding on to it.
/// </summary>
internal static class Lifetime
{
    static readonly object Gate = new();
    static readonly Finaliser Last = new();
    static Action? atEnd;
    static bool hasEnded;

    sealed class Finaliser
    {
        internal Action? Actions;

        ~Finaliser() => Actions?.Invoke();
    }

    internal static bool IsCollectible => LoadContexts.Library.IsCollectible;

#pragma warning disable CA2255 // Any public member may be the first to need the native runtime.
    [ModuleInitializer]
    internal static void Begin()
    {
        if (IsCollectible) DispatchCache.Flush();
        RuntimeSearch.Install();
        if (IsCollectible) LoadContexts.Of(LoadContexts.Library).Unloading += _ => End();
    }
#pragma warning restore CA2255

    /// <summary>Runs it when the process exits or the unloading starts; at once if that is past.</summary>
    internal static void AtEnd(Action action)
    {
        lock (Gate)
        {
            if (!hasEnded)
            {
                if (atEnd is null && !IsCollectible) AppDomain.CurrentDomain.ProcessExit += (_, _) => End();
                atEnd += action;
                return;
            }
        }
        action();
    }

    /// <summary>Runs it when none of the plug-in's code can run any more, and before that code is freed.</summary>
    internal static void WhenCollected(Action action)
    {
        lock (Gate) Last.Actions += action;
    }

    static void End()
    {
        lock (Gate) hasEnded = true;
        atEnd?.Invoke();
    }
}
