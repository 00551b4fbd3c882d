using System.Collections.Immutable;

namespace Generator;

/// <summary>
/// Makes the kernel of a seed. The checker knows its parameters by their names: n is the size of the work, m a few,
/// start the first index of a loop, shift and stride parts of indices; a1Twin may be the same array as a1.
/// </summary>
sealed class KernelMaker
{
    readonly Dice dice;
    readonly Statements statements;
    readonly LocalStates localStates;
    readonly int size, danger;
    readonly List<Sequence> arrays = [];

    public KernelMaker(int seed)
    {
        dice = new Dice(seed);
        // Small kernels are the ones that loops are tuned for.
        size = dice.Pick(0, 0, 0, 1, 1, 1, 2, 2, 3);
        danger = dice.Pick(0, 0, 0, 1, 2);
        statements = new Statements(dice, danger, depth: size == 0 ? 2 : dice.Pick(1, 2, 3));
        localStates = new LocalStates(dice, statements);
    }

    /// <summary>All of the method but its name.</summary>
    public Code Make()
    {
        Number common = Number.Any(dice);
        for (int count = 2 + dice.Below(3), index = 0; index < count; index++)
        {
            var array = new Sequence($"a{index}", dice.Percent(50) ? common : Number.Any(dice), Role.Free);
            if (dice.Percent(10))
                array = dice.Percent(50)
                    ? array with { Type = Number.Int, Member = ".Whole" }
                    : array with { Type = Number.Float, Member = ".Real" };
            else if (dice.Percent(25))
                array = array with { Form = dice.Pick(Form.Field, Form.Field, Form.Resident, Form.Rectangle) };
            if (array.Form == Form.Rectangle) array = array with { Column = dice.Pick("0", "2", "m % 3") };
            arrays.Add(array);
            if (dice.Percent(25)) arrays.Add(array with { Name = $"{array.Name}Twin" });
        }
        Variable[] scalars = [new("x", common, IsWritable: false), new("y", Number.Any(dice), IsWritable: false)];
        Scope scope = new Scope { Sequences = [.. arrays] }
            .With([.. new[] { "n", "m", "shift" }.Select(name => new Variable(name, Number.Int, IsWritable: false))])
            .With(scalars);
        if (size > 0 && dice.Percent(30))
            scope = scope.With(new Variable("settings.Count", Number.Int), new("settings.Scale", Number.Float));

        Code body = dice.Weighted(
            (11, () => Flat(scope)),
            (3, () => GridStride(scope)),
            (2, () => Tiled(scope)),
            (4, () => OnOneThread(scope)),
            (2, () => Staged(scope)),
            (3, () => Colliding(scope)),
            (2, () => Code.Join([statements.Loop(scope, 1), statements.Loop(scope, 1)])));
        IEnumerable<string> parameters = arrays
            .Select(array => $"{array.ParameterType} {array.Name}")
            .Concat(localStates.Parameters)
            .Concat(scalars.Select(scalar => $"{scalar.Type} {scalar.Name}"));
        string others = "Settings settings, int n, int m, int start, int shift, int stride";
        return new Code($"({string.Join(", ", parameters)}, {others}){Code.Block(body)}\n");
    }

    Code Work(Scope scope)
    {
        Code work = statements.List(scope, size == 0 ? dice.Below(2) : 1 + dice.Below(2 * size), Math.Min(size, 2));
        return dice.Percent(15) ? Code.Join([statements.Loop(scope, 1), work]) : work;
    }

    Code OnOneThread(Scope scope)
    {
        Code before = statements.Declaring(ref scope, size + 1, Math.Min(size, 1));
        return Code.Join([before, statements.LongLoop(scope, size, Math.Min(size, 2)), statements.List(scope, 0, 0)]);
    }

    Code Colliding(Scope scope)
    {
        var collisions = new Collisions(dice);
        Code Some(Scope inside) =>
            Code.Join(Enumerable.Range(0, 4).Select(_ => collisions.Statement(inside, dice.PickFrom(arrays))));
        return new Code($"{Some(scope)}for (int k = 0; k < m; k++){Code.Block(Some(scope.WithCounter("k")))}\n");
    }

    Code Flat(Scope scope)
    {
        Scope reading = scope with { Variables = ReadOnly(scope), Sequences = [] };
        Code before = statements.Declaring(ref reading, dice.Below(size + 1), 0);
        return Code.Join([before, ParallelLoop(reading)]);
    }

    Code Staged(Scope scope)
    {
        Code first = ParallelLoop(scope), between = statements.Declaring(ref scope, 1 + dice.Below(2), 1);
        Code second = ParallelLoop(scope);
        if (dice.Percent(30)) second = new Code($"for (int round = 0; round < 2; round++){Code.Block(second)}\n");
        return Code.Join([first, between, second]);
    }

    Code ParallelLoop(Scope scope)
    {
        if (dice.Percent(25)) return localStates.Loop(counter => Iteration(scope, counter), Work);
        string i = dice.Name("i"), row = dice.Name("row");
        (string head, string counter) = dice.Weighted(
            (12, () => ($"Parallel.For({dice.Pick("0", "0", "0", "1", "m")}, n, {i}", i)),
            (2, () => ($"Parallel.For(0, {dice.PickFrom(arrays).Length}{dice.Pick("", " / 4", " - 1")}, {i}", i)),
            (3, () => ($"Parallel.For(start, start + n, {i}", $"({i} - start)")),
            (1, () => ($"Parallel.For(0L, n, {i}", $"((int){i})")),
            (2, () => ($"Parallel2D.For(0, m, 0, n / 9, ({i}, {row})", $"({row} * (n / 9) + {i})")));
        Scope inside = Iteration(scope, counter) with { Exits = ["return"] };
        return Code.Statement($"{head} =>{Code.Block(Work(inside))});");
    }

    // The twin runs every index even after one has thrown, as the other threads of a launch do.
    Code GridStride(Scope scope)
    {
        const string first = "threadIdx.x + blockIdx.x * blockDim.x", step = "blockDim.x * gridDim.x";
        var head = new Either($"for (int i = {first}; i < n; i += {step})", "Parallel.For(0, n, i =>");
        return new Code($"{head}{Code.Block(Work(Iteration(scope, "i")))}{new Either("", ");")}\n");
    }

    // A block fills a shared tile, and works after a barrier. The twin runs each of the two for all threads in turn.
    Code Tiled(Scope scope)
    {
        Scope inside = Iteration(scope, "i").WithCounter("t");
        var tile = new Sequence("tile", Number.Any(dice), Role.Input, ShortLength: 8);
        var tiles = new Either(
            $"{tile.Type}[] tile = new SharedMemoryAllocator<{tile.Type}>().allocate(blockDim.x);\n" +
            "for (int first = blockIdx.x * blockDim.x; first < n; first += blockDim.x * gridDim.x)\n{\n" +
            "int t = threadIdx.x;",
            $"Parallel.For(0, (n + blockDim.x - 1) / blockDim.x, block =>\n{{\nint first = block * blockDim.x;\n" +
            $"var tile = new {tile.Type}[blockDim.x];");
        var open = new Either("{", "Parallel.For(0, blockDim.x, t =>\n{");
        var close = new Either("}\nCUDAIntrinsics.__syncthreads();", "});");
        Code fill = new($"tile[t] = i < n ? {statements.Value(inside, tile.Type)} : ({tile.Type})1;");
        Code work = new($"if (i < n){Code.Block(Work(inside.With(tile)))}");
        Code phases = Code.Join(new[] { fill, work }.Select(phase =>
            new Code($"{open}\nint i = first + t;\n{phase}\n{close}\n")));
        return new Code($"{tiles}\n{phases}{new Either("}", "});")}\n");
    }

    static ImmutableList<Variable> ReadOnly(Scope scope) =>
        scope.Variables.ConvertAll(variable => variable with { IsWritable = false });

    Scope Iteration(Scope scope, string counter)
    {
        var roles = new List<Sequence>();
        foreach (Sequence array in arrays)
        {
            roles.Add(array.Name.EndsWith("Twin", StringComparison.Ordinal)
                ? roles[^1] with { Name = array.Name }
                : GiveRole(array, counter, isOutput: roles.Count == 0));
        }
        Scope outer = scope.InLambda();
        outer = outer with { Variables = ReadOnly(outer), Sequences = [.. roles], Functions = [] };
        return outer.WithCounter(counter);
    }

    Sequence GiveRole(Sequence array, string counter, bool isOutput)
    {
        bool canCount = array is { Type: { IsFloat: false, Bits: >= 32 }, Form: not Form.Resident };
        string own = dice.Weighted(
            (size == 0 ? 30 : 10, () => counter),
            (4, () => $"{counter} + {dice.Pick("1", "3", "m", "shift")}"),
            (1, () => $"n - 1 - {counter}"),
            (1, () => $"2 * {counter} + {dice.Below(2)}"),
            (danger, () => $"{counter} - 1"));
        return dice.Weighted(
            (isOutput ? 0 : 5, () => array with { Role = Role.Input }),
            (5, () => array with { Role = Role.Owned, OwnIndex = own }),
            (canCount ? 3 : 0, () =>
                array with { Role = Role.Counter, Operation = dice.Pick("Add", "Add", "Add", "Or", "And") }));
    }
}
