using System;
using System.Collections.Generic;
using System.Globalization;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The settings of HYBRIDIZER_VERIFY, and what it has found so far.</summary>
internal static class Verifier
{
    /// <summary>Guards the rest, and the caller's memory while a reference works on it.</summary>
    internal static readonly object Gate = new();

    static readonly HashSet<(Kernel, string)> Said = [];
    static readonly Dictionary<Kernel, long> Launches = [];
    static readonly long[] Verdicts = new long[3];
    static Tolerance? tolerance;

    internal enum Verdict { Agrees, Differs, Unverified }

    internal static Tolerance Tolerance => tolerance ??= ReadSettings();

    /// <summary>Counts a launch, and returns its number among those of the kernel.</summary>
    internal static long Number(Kernel kernel)
    {
        if (Launches.Count == 0) Lifetime.AtEnd(Summarise);
        return Launches[kernel] = Launches.GetValueOrDefault(kernel) + 1;
    }

    internal static void Count(Verdict verdict) => Verdicts[(int)verdict]++;

    /// <summary>Once for each kernel and topic, since a kernel may be launched a million times.</summary>
    internal static void Say(Kernel kernel, string topic, Func<string> message)
    {
        if (!Said.Add((kernel, topic))) return;
        using var scope = new InvariantScope();
        HybLog.Write(HybLogLevel.Warning, message());
    }

    static void Summarise()
    {
        long differing = Verdicts[(int)Verdict.Differs];
        HybLog.Write(HybLogLevel.Information, $"launches that agree with their reference: " +
            $"{Verdicts[(int)Verdict.Agrees]}, that differ: {differing}, " +
            $"not verified: {Verdicts[(int)Verdict.Unverified]}");
        if (differing > 0 && Environment.ExitCode == 0) Environment.ExitCode = 1;
    }

    static Tolerance ReadSettings()
    {
        if (Environment.GetEnvironmentVariable("HYBRIDIZER_VERIFY") is not "1" and var setting)
            throw new ApplicationException($"HYBRIDIZER_VERIFY is '{setting}'; it must be 0 or 1.");
        return new Tolerance(Read("HYBRIDIZER_VERIFY_ULPS", "4"), Read("HYBRIDIZER_VERIFY_TOLERANCE", "1e-6"));
    }

    static double Read(string name, string example)
    {
        if (Environment.GetEnvironmentVariable(name) is not { Length: > 0 } text) return 0;
        return double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out double value) && value >= 0
            ? value
            : throw new ApplicationException($"{name} is '{text}'; it must be a number from 0, such as {example}.");
    }
}
