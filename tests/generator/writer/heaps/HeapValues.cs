using System.Collections.Immutable;

namespace Generator;

/// <summary>The values that kernels store: numbers made from h, what they have found, and new objects.</summary>
sealed class HeapValues(Dice dice, bool allocates)
{
    const int MaxNesting = 2;

    /// <param name="scope">Where to find values.</param>
    /// <param name="kind">The type of the value.</param>
    /// <param name="mustBeOwn">No other iteration may reach what it refers to.</param>
    /// <param name="nesting">How many new objects it is inside.</param>
    public Code Any(ImmutableList<Place[]> scope, Kind kind, bool mustBeOwn, int nesting = 0)
    {
        Place[] found = [.. scope.SelectMany(group => group)
            .Where(place => kind.Accepts(place.Kind) && (place.IsOwn || !mustBeOwn || !place.Kind.LeadsToMemory))
            .Where(place => allocates || place.Kind.IsReference || !kind.IsReference)];
        bool canMake = kind is not CollectionKind { Changes: [] } &&
            (!kind.IsReference || (allocates && nesting < MaxNesting));
        Code value = dice.Weighted(
            (found.Length == 0 ? 0 : kind is NumberKind ? 3 : 10, () => new Code($"{dice.Pick(found)}")),
            (canMake ? 10 : 0, () => New(scope, kind, nesting + 1)),
            (1, () => new Code($"default({kind})")));
        return new Code($"{value}", simplest: $"default({kind})");
    }

    Code New(ImmutableList<Place[]> scope, Kind kind, int nesting)
    {
        Code Part(Kind part) => Any(scope, part, mustBeOwn: true, nesting);
        Code Initialised(Kind type, IEnumerable<Field> fields) => new($"new {type} {{ {Code.Join(fields
            .Where(field => !field.IsPrivate).OrderBy(_ => dice.Below(100)).Take(2)
            .Select(field => new Code($"{field.Name} = {Part(field.Kind)}, ", simplest: "")))}}}");
        Place[] nodes = [.. scope.SelectMany(group => group)
            .Where(place => place is { IsOpen: true, IsOwn: true, Kind: ClassKind })];
        Place[] originals = [.. nodes.Where(place => kind.Accepts(place.Kind))];
        return kind switch
        {
            // Floating-point numbers stay small, since .NET 8 leaves it open what integer a large one converts to.
            NumberKind { Number.IsFloat: true } => new($"({kind})(h % 1000) / 4"),
            NumberKind => new($"({kind})({dice.Pick("h", "h & 3", "h * 0x3779B97F4A7C15")})"),
            StructKind type => Initialised(type, type.Fields),
            ClassKind when originals.Length > 0 && dice.Percent(35) => new($"({kind}){dice.Pick(originals)}.Copy()"),
            ClassKind type => Initialised(dice.PickFrom(type.Descendants), type.Fields),
            ArrayKind { IsRectangle: true } type =>
                new($"new {type} {{ {{ {Part(type.Element)} }}, {{ {Part(type.Element)} }} }}"),
            ArrayKind type => new($"new {type} {{ {Part(type.Element)}, {Part(type.Element)} }}"),
            StringKind => new($"{dice.Pick("Texts.Literal(h)", "\"stored\"", "new string('x', h & 3)",
                "Texts.Literal(h) + Texts.Literal(h >> 3)")}"),
            ObjectKind type => new($"(object)({Part(dice.Pick(type.Contents))})"),
            RuleKind when nodes.Length > 0 && dice.Percent(40) => new($"Rules.Of({dice.Pick(nodes)})"),
            RuleKind => new($"{dice.Pick("new Rule(Rules.Twice)", "Rules.Adding(h)")}"),
            _ => new($"new {kind}()"),
        };
    }
}
