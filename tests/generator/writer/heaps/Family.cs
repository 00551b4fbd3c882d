namespace Generator;

/// <summary>
/// The random types and statics of a run of seeds. Programs share them because compiling a collection's methods for a
/// new type takes far longer than compiling a kernel.
/// </summary>
sealed class Family
{
    /// <summary>How many seeds it serves; also the size of hunt.sh's batches.</summary>
    const int Size = 64;

    static readonly StringKind Text = new();

    readonly Dice dice;
    readonly List<StructKind> structs = [];

    public Family(int seed)
    {
        (Name, dice) = ($"Family{seed / Size}", new Dice(~(seed / Size)));
        for (int index = 0; index < 5; index++)
            Classes.Add(new ClassKind($"Class{index}", index > 0 && dice.Percent(55) ? dice.PickFrom(Classes) : null));
        AddStruct(AnyNumber);
        AddStruct(AnyPlain);
        AddStruct(AnyElement);
        AddStruct(() => dice.Percent(25) ? new ArrayKind(AnyPlain()) : AnyElement());
        Kind[] containers =
        [
            Text, new RuleKind(Classes[0]), new ArrayKind(AnyNumber()), new ArrayKind(dice.PickFrom(structs)),
            new ObjectKind([new NumberKind(Number.Int), structs[0], structs[2], Text, Classes[0]]),
            new ArrayKind(dice.PickFrom(Classes)), new ArrayKind(new ArrayKind(AnyElement())),
            new ArrayKind(AnyElement(), isRectangle: true),
            .. CollectionKind.Changing.OrderBy(_ => dice.Below(100)).Take(4).Select(Collection),
            Collection(dice.Pick(CollectionKind.Unchanging)),
        ];
        Kinds = [.. containers, .. Classes, .. structs];
        foreach (Kind kind in containers) dice.PickFrom(Classes).Declared.Add(NewField(kind));
        foreach (ClassKind kind in Classes) AddFields(kind);
        Statics = [.. new[] { AnyNumber(), dice.PickFrom(structs), dice.PickFrom(Classes), Text, dice.Pick(containers) }
            .Select(kind => new Field(dice.Name("Static"), kind))];
    }

    public string Name { get; }

    public List<ClassKind> Classes { get; } = [];

    /// <summary>All but the numbers.</summary>
    public Kind[] Kinds { get; }

    public Field[] Statics { get; }

    public string Declarations =>
        string.Concat(structs.Select(Declare).Concat(Classes.Select(Declare))) +
        $"static class Statics\n{{\npublic static long Total;\n" +
        string.Concat(Statics.Select(member => $"public static {member.Kind} {member.Name};\n")) +
        "public static void Fill(HeapBuilder build)\n{\nTotal = build.Number<long>();\n" +
        $"{Assignments(Statics)}}}\n}}\n";

    static string Assignments(IEnumerable<Field> fields) =>
        string.Concat(fields.Select(field => $"{field.Name} = {field.Build};\n"));

    static string Declare(StructKind kind) =>
        $"struct {kind} : IStepping\n{{\n{string.Concat(kind.Fields.Select(field => field.Declaration))}" +
        $"public {kind}(HeapBuilder build)\n{{\n{Assignments(kind.Fields)}}}\n{Methods(kind.Fields, "", "k")}}}\n";

    static string Declare(ClassKind kind) =>
        $"class {kind} : {kind.Parent?.ToString() ?? "Node"}\n{{\n" +
        string.Concat(kind.Declared.Select(field => field.Declaration)) +
        $"public override void Fill(HeapBuilder build)\n{{\nbase.Fill(build);\n{Assignments(kind.Declared)}}}\n" +
        $"{Methods(kind.Declared, "override ", "base.Mix(k)")}}}\n";

    // Of the private fields, these use the numbers, and no kernel uses the others.
    static string Methods(IEnumerable<Field> fields, string modifier, string start)
    {
        Field last = fields.Last(field => field.Kind is NumberKind);
        return $"public {modifier}int Mix(int k) => {start} * 3 + (int){last.Name};\n" +
            $"public {modifier}void Step(int k) => {last.Name} += ({last.Kind})(k & 63);\n";
    }

    Kind AnyNumber() => new NumberKind(Number.Any(dice));

    Kind AnyPlain() => dice.Percent(70) ? AnyNumber() : dice.PickFrom(structs.Where(kind => kind.IsPlain));

    Kind AnyElement() => dice.Weighted(
        (3, AnyNumber), (4, () => dice.PickFrom(Classes)), (2, () => dice.PickFrom(structs)), (1, () => Text));

    Field NewField(Kind kind) => new(dice.Name("Field"), kind, IsShared: kind.IsReference && dice.Percent(20));

    Kind Collection(CollectionKind.Row row) => new CollectionKind(row,
        row.TakesStringKeys && dice.Percent(25) ? Text : new NumberKind(dice.Pick(Number.Int, Number.Int, Number.Long)),
        AnyElement());

    void AddStruct(Func<Kind> member) => structs.Add(new StructKind($"Struct{structs.Count}",
        [.. Enumerable.Range(0, 1 + dice.Below(3)).Select(_ => member()).Append(AnyNumber())
            .OrderBy(_ => dice.Below(100)).Select(NewField)]));

    void AddFields(ClassKind kind)
    {
        kind.Declared.AddRange([NewField(AnyNumber()), NewField(dice.PickFrom(Classes))]);
        for (int count = dice.Below(3); count > 0; count--) kind.Declared.Add(NewField(AnyElement()));
        for (int count = dice.Below(3); count > 0; count--)
            kind.Declared.Insert(dice.Below(kind.Declared.Count + 1),
                new(dice.Name("hidden"), AnyElement(), IsPrivate: true));
    }
}
