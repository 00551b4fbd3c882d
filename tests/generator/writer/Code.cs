using System.Globalization;

namespace Generator;

/// <summary>A piece of C#: a format whose arguments are text or further pieces.</summary>
/// <param name="text">The format and its arguments.</param>
/// <param name="simplest">What the reducer may put in its place, or null if it has to stay.</param>
/// <param name="declares">The name that it declares, which must be unused before it can go.</param>
sealed class Code(FormattableString text, string? simplest = null, string? declares = null)
{
    public string? Simplest => simplest;

    public string? Declares => declares;

    /// <summary>With nothing cut.</summary>
    public string Text => Render(new HashSet<Code>(), isReference: false);

    public static Code Join(IEnumerable<Code> parts)
    {
        object[] all = [.. parts];
        string format = string.Concat(all.Select((_, index) => $"{{{index}}}"));
        return new Code(System.Runtime.CompilerServices.FormattableStringFactory.Create(format, all));
    }

    public static Code Statement(FormattableString text, string? declares = null) =>
        new($"{new Code(text)}\n", "", declares);

    public static Code Block(Code body) => new($"\n{{\n{body}}}");

    /// <summary>This piece and all in it, outermost first, but nothing that is cut.</summary>
    public IEnumerable<Code> Pieces(IReadOnlySet<Code> cuts) => cuts.Contains(this)
        ? []
        : text.GetArguments().OfType<Code>().SelectMany(part => part.Pieces(cuts)).Prepend(this);

    public string Render(IReadOnlySet<Code> cuts, bool isReference) => cuts.Contains(this)
        ? simplest!
        : string.Format(CultureInfo.InvariantCulture, text.Format, [.. text.GetArguments().Select(part => part switch
        {
            Code code => code.Render(cuts, isReference),
            Either either => isReference ? either.InReference : either.InKernel,
            _ => part,
        })]);
}

/// <summary>Text that differs between a kernel and its twin, which .NET runs.</summary>
sealed record Either(string InKernel, string InReference);
