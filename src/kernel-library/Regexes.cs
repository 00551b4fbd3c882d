using System;
using System.Text;
using System.Text.RegularExpressions;

namespace Hybridizer.KernelLibrary;

/// <summary>See the transcoder's import/regex_expansions.c.</summary>
[Replaces("System.Text.RegularExpressions.Regex"), Replaces("System.Text.RegularExpressions.RegexCache")]
static class Regexes
{
    [Private("pattern")] static extern ref string Pattern(Regex regex);
    [Private("roptions")] static extern ref RegexOptions Options(Regex regex);
    [Private("factory")] static extern ref RegexRunnerFactory Factory(Regex regex);
    [Private("capslist")] static extern ref string[]? GroupNames(Regex regex);
    [Private("capsize")] static extern ref int GroupCount(Regex regex);
    [Private("internalMatchTimeout")] static extern ref TimeSpan Timeout(Regex regex);

    public static Regex GetOrAdd(string pattern) => new(pattern);
    public static Regex GetOrAdd(string pattern, RegexOptions options, TimeSpan timeout) =>
        new(pattern, options, timeout);

    public static string Replace(Regex regex, string input, string replacement, int count, int start)
    {
        ArgumentNullException.ThrowIfNull(replacement);
        return regex.Replace(input, match => Substitutions.Result(match, replacement), count, start);
    }

    /// <summary>Where no group has a name, each has its number for one.</summary>
    public static int GroupNumberFromName(Regex regex, string name)
    {
        ArgumentNullException.ThrowIfNull(name);
        RequireNoGaps(regex);
        if (GroupNames(regex) is { } names) return Array.IndexOf(names, name);
        return ReadNumber(name, out int number) == name.Length && name != "" && number < GroupCount(regex)
            ? number : -1;
    }

    /// <summary>Kernels take a group's number for its index.</summary>
    internal static void RequireNoGaps(Regex regex)
    {
        string[]? names = GroupNames(regex);
        for (int i = 0; i < names?.Length; i++)
        {
            if (ReadNumber(names[i], out int number) > 0 && number != i)
                throw new NotSupportedException("A kernel cannot use an expression whose group numbers have gaps.");
        }
    }

    /// <summary>Returns how many digits the text starts with. A larger number reads as the largest.</summary>
    internal static int ReadNumber(ReadOnlySpan<char> text, out int number)
    {
        int count = number = 0;
        for (; count < text.Length && char.IsAsciiDigit(text[count]); count++)
            number = (int)Math.Min(10L * number + text[count] - '0', int.MaxValue);
        return count;
    }

    /// <summary>The host gives no model for a pattern that it could not parse.</summary>
    internal static void Copy(Regex regex, Regex? model)
    {
        if (model is null) throw new ArgumentException("The regular expression or its options are not valid.");
        Pattern(regex) = Pattern(model);
        Options(regex) = Options(model);
        Factory(regex) = Factory(model);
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

/// <summary>.NET reads a replacement with its parser of patterns, which would double the size of a kernel.</summary>
[Replaces("System.Text.RegularExpressions.Match")]
static class Substitutions
{
    [Private("_regex")] static extern ref Regex? RegexOf(Match match);
    [Private("get_Text")] static extern string InputOf(Capture match);

    public static string Result(Match match, string replacement)
    {
        ReadOnlySpan<char> rest = replacement ?? throw new ArgumentNullException(nameof(replacement));
        Regex regex = RegexOf(match) ?? throw new NotSupportedException("A match that failed has no result.");
        if (!rest.Contains('$')) return replacement;
        var result = new StringBuilder();
        while (rest.IndexOf('$') is >= 0 and int dollar)
        {
            result.Append(rest[..dollar]);
            rest = rest[(dollar + 1)..];
            int length = ReadGroup(regex, match.Groups.Count, rest, out int group);
            ReadOnlySpan<char> input = InputOf(match);
            result.Append(length > 0 ? match.Groups[group].ValueSpan : rest switch
            {
                ['`', ..] => input[..match.Index],
                ['\'', ..] => input[(match.Index + match.Length)..],
                ['_', ..] => input,
                _ => "$",
            });
            rest = rest[(length == 0 && rest is ['`' or '\'' or '_' or '$', ..] ? 1 : length)..];
        }
        return result.Append(rest).ToString();
    }

    /// <summary>Returns the length of what names a group after a dollar sign, or 0.</summary>
    static int ReadGroup(Regex regex, int groupCount, ReadOnlySpan<char> text, out int group)
    {
        group = text is ['+', ..] ? groupCount - 1 : 0;
        if (text is ['&' or '+', ..]) return 1;
        int braces = text is ['{', ..] ? 1 : 0, digits = Regexes.ReadNumber(text[braces..], out group);
        if (group == int.MaxValue) throw new ArgumentException("The number of a group is too large.");
        if (braces == 0)
        {
            // ECMAScript takes as many of the digits as name a group.
            for (; group >= groupCount && regex.Options.HasFlag(RegexOptions.ECMAScript); group /= 10) digits--;
            return group < groupCount ? digits : 0;
        }
        int end = text.IndexOf('}');
        if (end > 1 && end != digits + 1) group = regex.GroupNumberFromName(text[1..end].ToString());
        return end > 1 && (uint)group < groupCount ? end + 1 : 0;
    }
}
