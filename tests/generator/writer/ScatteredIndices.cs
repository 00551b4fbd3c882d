namespace Generator;

/// <summary>Writes parts of indices in ways that pass them through helpers, refs, structs and objects.</summary>
sealed class ScatteredIndices(Dice dice)
{
    /// <summary>An expression for start + stride * place.</summary>
    public Code Along(object start, int stride, object place) => new(dice.Weighted<FormattableString>(
        (2, () => $"Along({start}, {stride}, {place})"),
        (2, () => $"Minus({start}, {-stride} * {place})"),
        (1, () => $"({start} - Times({-stride}, {place}))"),
        (1, () => $"Plus({start}, Times({place}, {stride}))"),
        (1, () => $"Moved({start}, Times({stride}, {place}))"),
        (1, () => $"Between(Both({start}, {place} * {-stride}))"),
        (2, () => $"new Line({start}, {stride})[{place}]"),
        (1, () => $"new LineObject({start}, {stride}).Skip({place}).Position")));
}
