using System.Numerics;
using System.Runtime.CompilerServices;

/// <summary>
/// Makes a random heap; equal arguments give heaps of one shape. Each index has a region of objects that only its
/// elements lead to, and one more region is shared. Within a region there are nulls, shared objects and cycles.
/// </summary>
/// <param name="seed">Decides all its choices.</param>
/// <param name="size">The number of indices that launches have.</param>
/// <param name="spare">The number of further elements in each root.</param>
sealed class HeapBuilder(int seed, int size, int spare)
{
    // How far past its index an iteration may go in an array.
    const int MaxOffset = 3;

    readonly Random random = new(seed);
    readonly Dictionary<int, Region> regions = [];
    readonly Queue<(Node Node, Region Region)> unfilled = [];
    readonly List<Action<int>> hostWrites = [];
    Region shared = null!, current = null!;
    int nullPercent;

    // A large heap has lean regions, so that it stays at some tens of thousands of objects.
    bool IsLarge => size > 1000;

    public void Build(HeapProgram program)
    {
        current = shared = new Region(IsLarge ? 500 : 12, isUnwritten: true);
        nullPercent = 5;
        program.Fill(this);
        nullPercent = IsLarge ? 60 : 10;
        while (unfilled.TryDequeue(out var next))
        {
            current = next.Region;
            next.Node.Fill(this);
        }
    }

    /// <summary>Adds to bytes that only a kernel that runs alone may use, beside bytes that the others write.</summary>
    public void WriteAsHost(int amount)
    {
        foreach (Action<int> write in hostWrites) write(amount);
    }

    public T Number<T>() where T : INumber<T> => typeof(T) == typeof(float) || typeof(T) == typeof(double)
        ? T.CreateTruncating(random.Next(-400, 400) / 8.0)
        : T.CreateTruncating(random.Next() * 0x3779B97F4A7C15 >> random.Next(64));

    public string Text() => random.Next(3) == 0 ? Texts.Literal(random.Next()) : new string('t', random.Next(5));

    public T Any<T>(params Func<T>[] choices) => choices[random.Next(choices.Length)]();

    public T Shared<T>(Func<T> make) => Within(shared, make);

    public T? Reference<T>(Func<T> make) where T : class
    {
        if (random.Next(100) < nullPercent) return null;
        bool isNode = typeof(T).IsSubclassOf(typeof(Node)), isSpent = isNode && current.NodesLeft == 0;
        int tries = current.Made.Count == 0 ? 0 : isSpent || current == shared && !isNode ? 12 : 1;
        for (; tries > 0; tries--)
        {
            // An array is only shared under its own type, since kernels cannot convert every array of references.
            (Type type, object? known) = current.Made[random.Next(current.Made.Count)];
            if (isNode ? known is T : type == typeof(T)) return (T?)known;
        }
        if (isSpent) return null;
        T made = make();
        current.Made.Add((typeof(T), made));
        if (isNode) Add((Node)(object)made);
        return made;
    }

    public List<T> Some<T>(Func<T> make)
    {
        List<T> items = [];
        for (int count = random.Next(IsLarge || random.Next(10) > 0 ? 5 : 24); count > 0; count--) items.Add(make());
        return items;
    }

    public Dictionary<TKey, TValue> Pairs<TKey, TValue>(Func<TKey> key, Func<TValue> value) where TKey : notnull
    {
        var pairs = new Dictionary<TKey, TValue>();
        foreach (TKey each in Some(key)) pairs[each] = value();
        pairs.Remove(key());
        return pairs;
    }

    public T[] Vector<T>(Func<T> make) => [.. Some(make)];

    public T[,] Rectangle<T>(Func<T> make)
    {
        var cells = new T[random.Next(4), 1 + random.Next(3)];
        for (int index = 0; index < cells.Length; index++)
            cells[index / cells.GetLength(1), index % cells.GetLength(1)] = make();
        return cells;
    }

    public T[] PerIteration<T>(Func<T> make)
    {
        var elements = new T[size + spare];
        bool hasReferences = RuntimeHelpers.IsReferenceOrContainsReferences<T>();
        for (int index = 0; index < elements.Length; index++)
            elements[index] = hasReferences ? Within(RegionOf(index), make) : make();
        if (hasReferences) return elements;
        hostWrites.Add(amount =>
        {
            for (int index = typeof(T) == typeof(Marks) ? 0 : size + MaxOffset; index < elements.Length; index++)
                Unsafe.As<T, byte>(ref elements[index]) += (byte)amount;
        });
        return elements;
    }

    Region RegionOf(int index) => regions.TryGetValue(index, out Region? region)
        ? region
        : regions[index] = new Region(IsLarge ? 2 : 4, isUnwritten: index >= size);

    T Within<T>(Region region, Func<T> make)
    {
        (Region outer, current) = (current, region);
        T made = make();
        current = outer;
        return made;
    }

    void Add(Node node)
    {
        current.NodesLeft--;
        unfilled.Enqueue((node, current));
        if (!current.IsUnwritten) return;
        hostWrites.Add(amount =>
        {
            node.ByHost += amount;
            node.Marks.ByHost += (byte)amount;
        });
    }

    sealed class Region(int nodes, bool isUnwritten)
    {
        public List<(Type, object?)> Made { get; } = [];

        public int NodesLeft { get; set; } = nodes;

        /// <summary>No iteration owns it.</summary>
        public bool IsUnwritten => isUnwritten;
    }
}
