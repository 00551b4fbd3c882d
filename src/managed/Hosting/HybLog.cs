using System;
using System.Runtime.InteropServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>How much a message matters. The numbers are those of Microsoft.Extensions.Logging's LogLevel.</summary>
public enum HybLogLevel
{
    /// <summary>A step that HYBRIDIZER_VERBOSE asks for.</summary>
    Debug = 1,
    /// <summary>A report that was asked for.</summary>
    Information = 2,
    /// <summary>The program goes on, but not as it may expect, as on the CPU for want of a GPU.</summary>
    Warning = 3,
    /// <summary>A failure that no call could throw.</summary>
    Error = 4,
}

/// <summary>Where Hybridizer's notices go.</summary>
public static unsafe class HybLog
{
    static volatile Action<HybLogLevel, string>? handler;

    /// <summary>
    /// Gets each notice in place of stderr: <c>(level, text) => logger.Log((LogLevel)level, "{Notice}", text)</c>.
    /// Any thread may call it, in the middle of a launch, so it must not use Hybridizer itself.
    /// </summary>
    public static Action<HybLogLevel, string>? Handler
    {
        get => handler;
        set
        {
            handler = value;
            if (!RuntimePresence.IsPresent) return;
            if (value is null) NativeHosting.hyb_forget_log_handler(Callback.Address);
            else NativeHosting.hyb_set_log_handler(Callback.Address);
        }
    }

    internal static void Write(HybLogLevel level, string message)
    {
        try
        {
            if (handler is { } current)
            {
                current(level, message);
                return;
            }
        }
        catch (Exception)
        {
            // A logger may be disposed before the last notice, which must neither be lost nor fail a launch.
        }
        Console.Error.WriteLine($"hybridizer: {message}");
    }

    static class Callback
    {
        internal static readonly nint Address = (nint)(delegate* unmanaged<HybLogLevel, nint, void>)&WriteNative;

        static Callback() => Lifetime.WhenCollected(() => NativeHosting.hyb_forget_log_handler(Address));

        [UnmanagedCallersOnly]
        static void WriteNative(HybLogLevel level, nint message) => Write(level, Marshal.PtrToStringUTF8(message)!);
    }
}
