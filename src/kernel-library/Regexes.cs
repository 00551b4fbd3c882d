using System;
using System.Collections;
using System.Text.RegularExpressions;

namespace Hybridizer.KernelLibrary;

/// <summary>See the transcoder's import/regex_expansions.c.</summary>
[Replaces("System.Text.RegularExpressions.RegexCache")]
static class Regexes
{
    [Private("pattern")] static extern ref string Pattern(Regex regex);
    [Private("roptions")] static extern ref RegexOptions Options(Regex regex);
    [Private("factory")] static extern ref RegexRunnerFactory Factory(Regex regex);
    [Private("caps")] static extern ref Hashtable? GroupsByNumber(Regex regex);
    [Private("capnames")] static extern ref Hashtable? GroupsByName(Regex regex);
    [Private("capslist")] static extern ref string[]? GroupNames(Regex regex);
    [Private("capsize")] static extern ref int GroupCount(Regex regex);
    [Private("internalMatchTimeout")] static extern ref TimeSpan Timeout(Regex regex);

    public static Regex GetOrAdd(string pattern) => new(pattern);
    public static Regex GetOrAdd(string pattern, RegexOptions options, TimeSpan timeout) => new(pattern, options, timeout);

    /// <summary>The host gives no model for a pattern that it could not parse.</summary>
    internal static void Copy(Regex regex, Regex? model)
    {
        if (model is null) throw new ArgumentException("The regular expression or its options are not valid.");
        Pattern(regex) = Pattern(model);
        Options(regex) = Options(model);
        Factory(regex) = Factory(model);
        GroupsByNumber(regex) = GroupsByNumber(model);
        GroupsByName(regex) = GroupsByName(model);
        GroupNames(regex) = GroupNames(model);
        GroupCount(regex) = GroupCount(model);
        Timeout(regex) = Timeout(model);
    }

    internal static void Limit(Regex regex, TimeSpan matchTimeout) =>
        Timeout(regex) = matchTimeout.Ticks is -TimeSpan.TicksPerMillisecond
            or (> 0 and < int.MaxValue * TimeSpan.TicksPerMillisecond)
            ? matchTimeout
            : throw new ArgumentOutOfRangeException(nameof(matchTimeout));
}
