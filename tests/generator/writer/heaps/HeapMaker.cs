using System.Collections.Immutable;

namespace Generator;

/// <summary>
/// Makes the heap program of a seed: a class whose fields are the roots of its heap, with a kernel and its twin.
/// Unless the kernel runs alone, iteration i writes only what element i of the roots owns, so launches on different
/// indices commute. The other parameters are those of the checker's Launch.
/// </summary>
sealed class HeapMaker
{
    enum Mode { Alone, Loop, Parallel, Staged, GridStride }

    readonly int seed;
    readonly Dice dice;
    readonly Family family;
    readonly Mode mode;
    readonly HeapStatements statements;
    readonly bool hasOnlyArrays, isInstance, interleaves, startsAtZero;
    readonly List<(string Declaration, string Build)> roots = [];
    readonly List<(string Declaration, string Argument)> parameters = [];
    readonly List<Place> outputs = [];
    readonly List<Code> commuting = [];
    ImmutableList<Place[]> scope = [];

    // The list of a Parallel.ForEach, if the kernel is one.
    string? enumerated;

    public HeapMaker(int seed, Family family)
    {
        (this.seed, this.family, dice) = (seed, family, new Dice(seed));
        mode = dice.Pick(Mode.Alone, Mode.Alone, Mode.Alone, Mode.Loop, Mode.Parallel, Mode.Parallel, Mode.Parallel,
            Mode.Parallel, Mode.Staged, Mode.GridStride, Mode.GridStride);
        hasOnlyArrays = dice.Percent(IsAlone ? 10 : 25);
        (isInstance, interleaves) = (dice.Percent(15), !IsAlone && dice.Percent(20));
        // These are the loops that the build proves most about.
        startsAtZero = !IsAlone && !interleaves && dice.Percent(hasOnlyArrays ? 60 : 20);
        statements = new HeapStatements(dice, IsAlone, allocates: dice.Percent(70), danger: dice.Pick(0, 0, 1, 2));
    }

    bool IsAlone => mode == Mode.Alone;

    /// <summary>All of the class but its name.</summary>
    public Code Make()
    {
        AddRoots();
        Code body = Body();
        string declared = string.Concat(parameters.Select(parameter => $"{parameter.Declaration}, ")) +
            "int[] trace, int n, int from, int to, int stride, int part, int trap";
        string arguments = string.Concat(parameters.Select(parameter => $"{parameter.Argument}, ")) +
            "launch.Trace, launch.Size, launch.From, launch.To, launch.Stride, launch.Part, launch.Trap";
        string traits = $"Seed: {seed}, IsAlone: {IsAlone}, IsSerial: {mode is Mode.Alone or Mode.Loop}, " +
            $"Interleaves: {interleaves}, StartsAtZero: {startsAtZero}, HasOnlyArrays: {hasOnlyArrays}";
        string host = $$"""
            {{string.Concat(roots.Select(root => $"{root.Declaration};\n"))}}
            delegate void Signature({{declared}});
            public override Traits Traits => new({{traits.Replace("True", "true").Replace("False", "false")}});
            public override Type StaticsClass => typeof(Statics);
            public override Delegate Kernel => new Signature(Run);
            public override Delegate Twin => new Signature(RunTwin);
            public override void Call(Delegate kernel, Launch launch) => ((Signature)kernel)({{arguments}});
            public override void Fill(HeapBuilder build)
            {
            Statics.Fill(build);
            {{string.Concat(roots.Select(root => $"{root.Build};\n"))}}
            }
            [EntryPoint]

            """;
        var head = new Either($"{host}{(isInstance ? "" : "static ")}void Run", "void RunTwin");
        return new Code($" : HeapProgram{Code.Block(new Code($"{head}({declared}){Code.Block(body)}\n"))}\n");
    }

    void AddRoots()
    {
        Place[] Shared(string name, Kind kind) => statements.WithMembers(new(name, kind, IsAlone, IsAlone));
        if (!hasOnlyArrays && dice.Percent(40))
            scope = [[.. family.Statics.SelectMany(field => Shared($"Statics.{field.Name}", field.Kind))]];
        if (!hasOnlyArrays && dice.Percent(50))
        {
            Kind kind = dice.PickFrom(family.Kinds.Where(kind => kind.IsReference));
            scope = scope.Add(Shared(Pass($"{kind}", AddRoot($"{kind}", kind.Build)), kind));
        }
        if (IsAlone && dice.Percent(50))
            AddReference(hasOnlyArrays ? AnyPlain() : dice.Pick([.. family.Kinds, AnyPlain()]));
        if (dice.Percent(25)) commuting.Add(Code.Statement($"Interlocked.Add(ref Statics.Total, h);"));
        if (dice.Percent(20))
            commuting.Add(Code.Statement(
                $"Interlocked.Add(ref {PassArray("int", "build.Number<int>()")}[(h & 7) % n], h);"));
        if (dice.Percent(15))
            commuting.Add(Code.Statement($"{PassArray("Marks", "default(Marks)")}[i - from].Set(part, h);"));
        for (int count = dice.Below(2) + (hasOnlyArrays ? 1 : 0); count > 0; count--) AddElements(AnyPlain());
        for (int count = hasOnlyArrays ? 0 : dice.Pick(1, 1, 2); count > 0; count--)
            AddElements(dice.PickFrom(dice.Pick<IEnumerable<Kind>>(
                family.Classes, family.Classes, family.Classes, family.Kinds, family.Kinds.OfType<CollectionKind>(),
                family.Kinds.Where(kind => kind is CollectionKind or ObjectKind or RuleKind))));
    }

    Kind AnyPlain() => dice.Percent(70)
        ? new NumberKind(Number.Any(dice))
        : dice.PickFrom(family.Kinds.Where(kind => kind is StructKind { IsPlain: true }));

    string AddRoot(string type, string build)
    {
        string name = dice.Name("root");
        roots.Add(($"{type} {name}", $"{name} = {build}"));
        return name;
    }

    string AddArray(string element, string build) =>
        AddRoot(ArrayKind.NameOf(element), $"build.PerIteration(() => {build})");

    string PassArray(string element, string build) => Pass(ArrayKind.NameOf(element), AddArray(element, build));

    /// <summary>The kernel's name for a root: a field of this, or a parameter.</summary>
    string Pass(string type, string root) => isInstance ? root : AddParameter(type, root);

    string AddParameter(string type, string argument, bool mayHaveDirection = true)
    {
        string name = dice.Name("p"), direction = dice.Pick("", "", "", "[In] ", "[Out] ", "[Out] ", "[In, Out] ");
        parameters.Add(($"{(mayHaveDirection ? direction : "")}{type} {name}", argument));
        return name;
    }

    // A view into a field that the kernel also reaches directly is refused, so this's fields are not passed so.
    void AddReference(Kind kind) => AddReference(kind,
        isInstance ? $"{AddArray($"{kind}", kind.Build)}[0]" : AddRoot($"{kind}", kind.Build));

    void AddReference(Kind kind, string variable)
    {
        string modifier = dice.Pick("ref", "ref", "out", "in");
        string name = AddParameter($"{modifier} {kind}", $"{modifier} {variable}", mayHaveDirection: false);
        var place = new Place(name, kind, IsWritable: modifier != "in", IsOwn: true);
        if (modifier == "out") outputs.Add(place);
        else scope = scope.Add(statements.WithMembers(place));
    }

    /// <summary>Adds a root with an element for each iteration, and one or two views of it.</summary>
    void AddElements(Kind kind)
    {
        if (kind is ClassKind && dice.Percent(20))
        {
            string type = $"List<{kind}>",
                list = Pass(type, AddRoot(type, $"new(build.PerIteration(() => {kind.Build}))"));
            if (mode == Mode.Parallel && dice.Percent(60)) enumerated ??= list;
            scope = scope.Add([new(enumerated == list ? "item" : $"{list}[i]", kind, IsWritable: false, IsOwn: true)]);
            return;
        }
        string root = AddArray($"{kind}", kind.Build);
        bool isInput = !kind.LeadsToMemory && !IsAlone && dice.Percent(25);
        int offset = kind.LeadsToMemory ? 0 : dice.Pick(0, 0, 0, 1, 3);
        if (IsAlone && dice.Percent(20)) AddReference(kind, $"{root}[launch.Size / 2]");
        Place[] views = [.. Enumerable.Range(0, dice.Pick(1, 1, 1, 2)).SelectMany(_ =>
            statements.WithMembers(new(Element(kind, root, isInput, offset), kind, !isInput, !isInput)))];
        scope = scope.Add(views);
    }

    string Element(Kind kind, string root, bool isInput, int offset)
    {
        string index = (isInput || IsAlone) && dice.Percent(50) ? "(h & int.MaxValue) % n" : "i";
        if (IsAlone) offset = dice.Pick(0, 0, 1);
        bool hasLambda = mode is Mode.Parallel or Mode.Staged;
        if (hasLambda || dice.Percent(60))
            return $"{Pass(ArrayKind.NameOf($"{kind}"), root)}[{index}{(offset == 0 ? "" : $" + {offset}")}]";
        string type = $"{(isInput ? "ReadOnly" : "")}Span<{kind}>";
        return index == "i" && offset == 0
            ? $"{AddParameter(type, $"{root}.AsSpan(launch.From..launch.To)")}[i - from]"
            : $"{AddParameter(type, $"{root}.AsSpan({offset})")}[{index}]";
    }

    Code Body()
    {
        const string first = "threadIdx.x + blockIdx.x * blockDim.x", step = "blockDim.x * gridDim.x";
        string start = startsAtZero ? "0" : "from", parallelFor = $"Parallel.For({start}, to, i =>";
        Code Work(int count) => new($"int h = i * 40503 + trap;\n{Code.Join(Enumerable.Range(0, count).Select(index =>
            statements.List(index == 0 ? scope : scope.Add(dice.PickFrom(scope)), 1, depth: hasOnlyArrays ? 1 : 3)))}");
        Code Once() => Code.Statement($"if (from < to){Code.Block(new Code($"int i = from;\n{Work(1)}"))}");

        // The trace tells the checker which iterations started before a fault, and what they read.
        Code work = Work(2 + dice.Below(hasOnlyArrays ? 2 : 5));
        Code iteration = Code.Block(new Code($"trace[i] = 1;\n{work}{Code.Join(commuting)}trace[i] = h | 1;\n"));
        if (interleaves) iteration = Code.Block(new Code($"if ((i - from) % stride == 0){iteration}\n"));
        string item = enumerated is null ? "" : $"if ({enumerated}[i] is var item) ";
        Code InParallel(string head, string tail) =>
            new($"{new Either(head, $"foreach (int i in Replay.Indices(from, to)) {item}try")}{iteration}{new Either(tail, "\ncatch (Exception error) { Replay.Gather(error); }")}\n");
        return mode switch
        {
            Mode.Alone => new Code($"for (int i = from; i < to; i++){iteration}\n{Code.Join(outputs.Select(output =>
                Code.Block(new Code($"int i = from, h = trap;\n{statements.Store(scope, output)}\n"))))}\n"),
            Mode.Loop => new Code($"for (int i = {start}; i < to; i++){iteration}\n"),
            Mode.GridStride =>
                InParallel($"for (int i = {(startsAtZero ? "" : "from + ")}{first}; i < to; i += {step})", ""),
            Mode.Parallel when enumerated is not null => InParallel(
                $"Parallel.ForEach({enumerated}, (item, state, index) =>\n{{\n" +
                "if ((int)index is var i && i >= from && i < to)", "\n});"),
            Mode.Parallel => InParallel(parallelFor, ");"),
            _ => Code.Join([Once(), InParallel(parallelFor, ");"), Once()]),
        };
    }
}
