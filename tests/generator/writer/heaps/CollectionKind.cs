namespace Generator;

/// <summary>One of .NET's collections, with its types of key and value. A set has only keys.</summary>
sealed class CollectionKind(CollectionKind.Row row, Kind key, Kind value) : Kind(string.Format(row.Type, key, value))
{
    const string Values = "build.Some(() => {1})", Keys = "build.Some(() => {0})";
    const string Pairs = "build.Pairs(() => {0}, () => {1})";
    const string ByIndex = "{0}.Count > 0 && {0}[(h & 1023) % {0}.Count] is var {3}";
    const string ByKey = "{0}.TryGetValue({1}, out var {3})", Contains = "{0}.Contains({1})";
    const string Peek = "{0}.TryPeek(out var {3})";

    static readonly string[] DictionaryChanges = ["{0}[{1}] = {2};", "{0}.TryAdd({1}, {2});", "{0}.Remove({1});"];

    public static readonly Row[] Changing =
    [
        new("List<{1}>", Values, ByIndex, ["{0}.Add({2});", "{0}.Add({2});", "{0}.Insert(0, {2});", "{0}.Clear();",
            "if ({0}.Count > 0) {0}.RemoveAt(0);", "if ({0}.Count > 0) {0}[^1] = {2};", "{0}.Capacity = {0}.Count;"]),
        new("Dictionary<{0}, {1}>", Pairs, ByKey, DictionaryChanges, TakesStringKeys: true),
        new("HashSet<{0}>", $"new({Keys})", Contains, ["{0}.Add({1});", "{0}.Add({1});", "{0}.Remove({1});"],
            TakesStringKeys: true),
        new("Queue<{1}>", $"new({Values})", Peek, ["{0}.Enqueue({2});", "{0}.Enqueue({2});", "{0}.TryDequeue(out _);"]),
        new("Stack<{1}>", $"new({Values})", Peek, ["{0}.Push({2});", "{0}.Push({2});", "{0}.TryPop(out _);"]),
        new("LinkedList<{1}>", $"new({Values})", "{0}.Last is {{ Value: var {3} }}",
            ["{0}.AddLast({2});", "{0}.AddFirst({2});", "if ({0}.Count > 0) {0}.RemoveFirst();"]),
        new("SortedDictionary<{0}, {1}>", $"new({Pairs})", ByKey, DictionaryChanges),
    ];

    public static readonly Row[] Unchanging =
    [
        new("FrozenDictionary<{0}, {1}>", $"{Pairs}.ToFrozenDictionary()", ByKey, [], TakesStringKeys: true),
        new("FrozenSet<{0}>", $"{Keys}.ToFrozenSet()", Contains, [], TakesStringKeys: true),
        new("ImmutableList<{1}>", $"{Values}.ToImmutableList()", ByIndex, []),
        new("ImmutableDictionary<{0}, {1}>", $"{Pairs}.ToImmutableDictionary()", ByKey, []),
        new("ImmutableSortedSet<{0}>", $"{Keys}.ToImmutableSortedSet()", Contains, []),
    ];

    public Kind Value => value;

    public string Search => row.Search;

    public bool SearchGivesValue => row.Search != Contains;

    public string[] Changes => row.Changes;

    protected override string BuildNew => string.Format(row.Build, KeyOf("build.Number<int>()"), value.Build);

    /// <summary>One of few keys, so that searches find some.</summary>
    public string KeyOf(string number) => key is StringKind ? $"Texts.Literal({number})" : $"({key})({number} & 31)";

    /// <param name="Type">A format of the types of key and value.</param>
    /// <param name="Build">A format of the host's expressions for a key and a value.</param>
    /// <param name="Search">A condition: a format of the collection, a key, a value and the name of its find.</param>
    /// <param name="Changes">Statements: formats of the same.</param>
    /// <param name="TakesStringKeys">False where the order or hash codes of strings would need the host.</param>
    public sealed record Row(string Type, string Build, string Search, string[] Changes, bool TakesStringKeys = false);
}
