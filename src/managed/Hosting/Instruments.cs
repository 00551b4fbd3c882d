using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Diagnostics.Metrics;
using System.Linq;
using System.Reflection;
using static Hybridizer.Runtime.CUDAImports.NativeHosting;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The Meter and the ActivitySource. Names and units follow OpenTelemetry's conventions.</summary>
internal static class Instruments
{
    const string Name = "Hybridizer";

    static readonly string? Version = LoadContexts.Library.GetCustomAttribute<AssemblyFileVersionAttribute>()?.Version;
    static readonly ActivitySource Source = new(Name, Version);
    static readonly Meter Meter = new(Name, Version);

    static readonly Counter<long> Launches =
        Meter.CreateCounter<long>("hybridizer.launches", "{launch}", "Launches that have ended.");

    static readonly Histogram<double>
        LaunchDuration = CreateDuration("hybridizer.launch.duration", "The time of a launch, with waits and copies."),
        KernelDuration = CreateDuration("hybridizer.kernel.duration", "The time for which a launch ran its kernel.");

    static Instruments()
    {
        Meter.CreateObservableCounter("hybridizer.device.io", ReadCopies, "By", "Data copied to and from GPUs.");
        Meter.CreateObservableUpDownCounter("hybridizer.device.memory.usage", ReadMemory, "By",
            "Device memory that launches and resident data use, or that is kept for them.");
        Meter.CreateObservableUpDownCounter("hybridizer.device.memory.limit",
            () => OpenDevices().Select(gpu => new Measurement<long>(gpu.Total, DeviceTag(gpu))), "By",
            "All the memory of a GPU.");
        if (!Lifetime.IsCollectible) return;
        Lifetime.AtEnd(Meter.Dispose);
        Lifetime.AtEnd(Source.Dispose);
    }

    internal static bool HaveListeners =>
        Launches.Enabled || LaunchDuration.Enabled || KernelDuration.Enabled || Source.HasListeners();

    internal static void Measure(string kernel, string flavor, Action launch) => Measure(kernel, flavor, () =>
    {
        launch();
        return true;
    });

    /// <summary>Reports it, unless it returns false.</summary>
    internal static unsafe bool Measure(string kernel, string flavor, Func<bool> launch)
    {
        var tags = new TagList { { "hybridizer.kernel.name", kernel }, { "hybridizer.flavor", flavor } };
        using Activity? activity = Source.HasListeners()
            ? Source.StartActivity($"launch {kernel}", ActivityKind.Internal, parentContext: default, tags)
            : null;
        HybUsage usage = default;
        if (RuntimePresence.IsPresent) hyb_usage_begin(&usage);
        long start = Stopwatch.GetTimestamp();
        bool counts = true;
        try
        {
            return counts = launch();
        }
        catch (Exception error)
        {
            tags.Add("error.type", error.GetType().FullName);
            activity?.SetTag("error.type", error.GetType().FullName).SetStatus(ActivityStatusCode.Error, error.Message);
            throw;
        }
        finally
        {
            double seconds = (Stopwatch.GetTimestamp() - start) / (double)Stopwatch.Frequency;
            if (RuntimePresence.IsPresent) hyb_usage_end(&usage);
            if (flavor == Flavors.DotNet) usage.KernelSeconds = seconds;
            if (counts) Record(tags, seconds, usage.KernelSeconds);
            else if (activity is not null) activity.ActivityTraceFlags = ActivityTraceFlags.None;
            if (activity is { IsAllDataRequested: true }) Describe(activity, usage);
        }
    }

    static void Record(in TagList tags, double seconds, double kernelSeconds)
    {
        Launches.Add(1, tags);
        LaunchDuration.Record(seconds, tags);
        if (kernelSeconds > 0) KernelDuration.Record(kernelSeconds, tags);
    }

    static void Describe(Activity activity, in HybUsage usage)
    {
        activity.SetTag("hybridizer.upload.size", usage.Uploaded).SetTag("hybridizer.download.size", usage.Downloaded);
        if (usage.KernelSeconds > 0) activity.SetTag(KernelDuration.Name, usage.KernelSeconds);
    }

    // The usual buckets start at 5, which suits milliseconds. From .NET 9 on, an instrument can ask for others.
    static Histogram<double> CreateDuration(string name, string description)
    {
        MethodInfo? withAdvice = Array.Find(typeof(Meter).GetMethods(),
            method => method.Name == nameof(Meter.CreateHistogram) && method.GetParameters().Length == 5);
        if (withAdvice?.MakeGenericMethod(typeof(double)) is not { } create)
            return Meter.CreateHistogram<double>(name, "s", description);
        Type type = create.GetParameters()[^1].ParameterType;
        object advice = Activator.CreateInstance(type)!;
        double[] bounds = [1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30];
        type.GetProperty("HistogramBucketBoundaries")!.SetValue(advice, bounds);
        return (Histogram<double>)create.Invoke(Meter, [name, "s", description, null, advice])!;
    }

    static IEnumerable<Measurement<long>> ReadCopies()
    {
        long toDevice = 0, toHost = 0;
        if (RuntimePresence.IsPresent) hyb_copied_bytes(out toDevice, out toHost);
        yield return new(toDevice, Tag("hybridizer.io.direction", "upload"));
        yield return new(toHost, Tag("hybridizer.io.direction", "download"));
    }

    static IEnumerable<Measurement<long>> ReadMemory()
    {
        foreach (HybMemoryUsage gpu in OpenDevices().DefaultIfEmpty())
        {
            yield return new(gpu.Used, DeviceTag(gpu), Tag("hybridizer.memory.state", "used"));
            yield return new(gpu.Idle, DeviceTag(gpu), Tag("hybridizer.memory.state", "idle"));
        }
    }

    static IEnumerable<HybMemoryUsage> OpenDevices()
    {
        for (int next = 0; RuntimePresence.IsPresent && hyb_next_memory_usage(next, out var gpu) != 0;)
        {
            yield return gpu;
            next = gpu.Device + 1;
        }
    }

    static KeyValuePair<string, object?> DeviceTag(HybMemoryUsage gpu) => Tag("hybridizer.device.id", gpu.Device);

    static KeyValuePair<string, object?> Tag(string name, object value) => new(name, value);
}
