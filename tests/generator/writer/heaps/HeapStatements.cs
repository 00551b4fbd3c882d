using System.Collections.Immutable;
using System.Runtime.CompilerServices;

namespace Generator;

/// <summary>
/// Statements that walk and change a heap. What they read goes into the local h, and what they store comes from it.
/// A scope has a group of places for each step of the walk, and a statement prefers the last.
/// </summary>
/// <param name="dice">The program's.</param>
/// <param name="isAlone">Nothing runs beside them, so they may write all that they reach.</param>
/// <param name="allocates">They may make objects.</param>
/// <param name="danger">The weight of faults.</param>
sealed class HeapStatements(Dice dice, bool isAlone, bool allocates, int danger)
{
    static readonly NumberKind Int = new(Number.Int);

    readonly HeapValues values = new(dice, allocates);

    public Code List(ImmutableList<Place[]> scope, int count, int depth) =>
        Code.Join(Enumerable.Range(0, count).Select(_ => Any(scope, depth)));

    public Code Store(ImmutableList<Place[]> scope, Place place) =>
        new($"{place} = {values.Any(scope, place.Kind, place.IsOwn)};");

    /// <summary>A place, and its members if it is a struct.</summary>
    public Place[] WithMembers(Place place) => place.Kind is StructKind kind
        ? [place, .. kind.Fields.SelectMany(field => Member(place, field, place.IsWritable))]
        : [place];

    Place[] Member(Place owner, Field field, bool isWritable) =>
        WithMembers(new($"{owner}.{field.Name}", field.Kind, isWritable, owner.IsOwn && (isAlone || !field.IsShared)));

    Code Any(ImmutableList<Place[]> scope, int depth)
    {
        Place place = dice.Pick(dice.Percent(75) ? scope[^1] : dice.PickFrom(scope));
        bool isPlainValue = !place.Kind.IsReference;
        return dice.Weighted(
            (place.IsOpen ? 30 : 0, () => Use(scope, place, depth)),
            (place.Kind.IsReference && !place.IsOpen && depth > 0 ? 24 : 0, () => Open(scope, place, depth)),
            (place.IsWritable ? 12 : 0, () => Code.Statement($"{Store(scope, place)}")),
            (place.IsWritable ? 2 : 0, () => Swap(scope, place)),
            (place.IsWritable && isPlainValue ? 6 : 0, () => place.Kind is NumberKind
                ? Code.Statement($"{place} += ({place.Kind})(h & 7);")
                : Code.Statement($"{place}.Step(h);")),
            (isPlainValue ? 5 : 1, () => Read(place)),
            (allocates && place.IsWritable && place.Kind.IsReference && depth > 0 ? 4 : 0, () =>
                Code.Join([Code.Statement($"{Store(scope, place)}"), Open(scope, place, depth)])),
            (depth > 0 ? 2 : 0, () => Nested($"if ((h & {dice.Pick(1, 6, 28)}) != 0)", scope, depth)),
            (danger, Fault));
    }

    Code Nested(FormattableString head, ImmutableList<Place[]> scope, int depth) =>
        Code.Statement($"{new Code(head)}{Code.Block(List(scope, dice.Pick(1, 2, 2, 3), depth - 1))}");

    static Code Read(Place place) => Mix(place.Kind switch
    {
        NumberKind => $"(int){place}",
        StructKind => $"{place}.Mix(h)",
        _ => $"({place} is null ? 1 : 2)",
    });

    static Code Mix(string number) => Code.Statement($"h = h * 31 + {number};");

    Code Swap(ImmutableList<Place[]> scope, Place place)
    {
        Place other = dice.PickFrom(scope.SelectMany(group => group).Where(each =>
            each.IsWritable && each.IsOwn == place.IsOwn && $"{each.Kind}" == $"{place.Kind}"));
        return Code.Statement($"({place}, {other}) = ({other}, {place});");
    }

    Code Fault() => Code.Statement($"{dice.Pick(
        "if (i == trap) throw new InvalidOperationException(\"trap\");",
        "h += 1000 / (i - trap);",
        "h += checked(int.MaxValue + (i == trap ? 1 : 0));",
        "h += Texts.Literal(h)[i == trap ? 99 : 0];")}");

    Code Open(ImmutableList<Place[]> scope, Place place, int depth)
    {
        Kind kind = place.Kind switch
        {
            ObjectKind any => dice.Pick(any.Contents),
            ClassKind known when dice.Percent(25) => dice.PickFrom(known.Descendants),
            var same => same,
        };
        var local = new Place(dice.Name("v"), kind, IsWritable: false, place.IsOwn, IsOpen: kind.IsReference);
        if (kind is StructKind && place.IsOwn && dice.Percent(60))
            return Code.Statement($"if ({place} is {kind}) ((IStepping){place}).Step(h);");
        string test = dice.Percent(5 * danger)
            ? $"({kind}){place} is var {local}"
            : $"{place} is {kind} {(kind is ArrayKind ? "{ Length: > 0 } " : "")}{local}";
        return Nested($"if ({test})", scope.Add([.. WithMembers(local), .. Contents(local)]), depth);
    }

    Place[] Contents(Place local) => local.Kind switch
    {
        ClassKind kind =>
        [
            .. kind.Fields.Where(field => !field.IsPrivate)
                .Concat(isAlone ? [new Field(dice.Pick("Visits", "ByHost"), Int)] : [])
                .SelectMany(field => Member(local, field, local.IsOwn)),
        ],
        ArrayKind kind => WithMembers(new(kind.IsRectangle
            ? $"{local}[(h & 63) % {local}.GetLength(0), (h >> 6 & 63) % {local}.GetLength(1)]"
            : $"{local}[(h & 1023) % {local}.Length]", kind.Element, local.IsOwn, local.IsOwn)),
        _ => [],
    };

    Code Use(ImmutableList<Place[]> scope, Place local, int depth) => local.Kind switch
    {
        ClassKind => dice.Weighted(
            (1, () => Mix($"{local}.Mix(h)")),
            (local.IsOwn ? 2 : 0, () => Code.Statement($"{local}.Step(h);")),
            (local.IsOwn ? 1 : 3, () => Code.Statement($"Interlocked.Add(ref {local}.Visits, h);")),
            (local.IsOwn ? 1 : 3, () => Code.Statement($"if (i == from) {local}.Marks.Set(part, h);"))),
        ArrayKind { IsRectangle: false } when local.IsOwn => Code.Statement($"{dice.Pick(
            $"Array.Reverse({local});", $"{local}.AsSpan(1).CopyTo({local});", $"{local}.AsSpan(1).Clear();")}"),
        CollectionKind kind => UseCollection(scope, local, kind, depth),
        RuleKind => Mix($"{local}(h)"),
        StringKind => Mix($"({local}.Length > 0 ? {local}[^1] : 0)"),
        _ => Mix($"{local}.Length"),
    };

    Code UseCollection(ImmutableList<Place[]> scope, Place local, CollectionKind kind, int depth)
    {
        var found = new Place(dice.Name("v"), kind.Value, IsWritable: false, local.IsOwn);
        FormattableString Apply(string format) => FormattableStringFactory.Create(
            format, local, kind.KeyOf("h"), values.Any(scope, kind.Value, local.IsOwn), found);
        if (!local.IsOwn || kind.Changes.Length == 0 || dice.Percent(25))
            return kind.SearchGivesValue
                ? Nested($"if ({new Code(Apply(kind.Search))})", scope.Add(WithMembers(found)), depth + 1)
                : Code.Statement($"if ({new Code(Apply(kind.Search))}) h = h * 31 + {local}.Count;");
        string turn = dice.Name("turn");
        string loop = dice.Percent(50) ? $"for (int {turn} = h & 15; {turn} >= 0; {turn}--, h += 7) " : "";
        return Code.Statement($"{loop}{new Code(Apply(dice.Pick(kind.Changes)))}");
    }
}
