namespace Generator;

/// <summary>
/// Makes parallel loops with local state. Each state starts as the identity of the operation that merges it, so their
/// number does not show.
/// </summary>
sealed class LocalStates(Dice dice, Statements statements)
{
    readonly Number type = dice.Pick(Number.Int, Number.Int, Number.Long, Number.Long, Number.UInt, Number.ULong);
    readonly SortedSet<string> parameters = new(StringComparer.Ordinal);

    /// <summary>What the kernel needs for the loops so far.</summary>
    public IEnumerable<string> Parameters => parameters;

    /// <param name="iteration">Gives the scope of an iteration, from an expression for its number below n.</param>
    /// <param name="work">Makes the rest of an iteration.</param>
    public Code Loop(Func<string, Scope> iteration, Func<Scope, Code> work)
    {
        string i = dice.Name("i"), item = dice.Name("item"), range = dice.Name("range"), local = dice.Name("local");
        (string operation, string symbol, int identity) =
            dice.Pick(("Add", "+", 0), ("Add", "+", 0), ("Or", "|", 0), ("And", "&", -1));
        parameters.Add($"{type}[] merged");

        Code Step(Scope scope, string exit)
        {
            scope = scope with { Exits = [exit] };
            return new Code($"{work(scope)}{local} {symbol}= {statements.Value(scope, type)};\n");
        }
        Code Whole(string source, string lambda, Code body) => Code.Statement(
            $"Parallel.{source}, () => unchecked(({type})({identity})), ({lambda}, {local}) =>{Code.Block(
                new Code($"{body}return {local};\n"))}, {local} => Interlocked.{operation}(ref merged[{dice.Pick(
                "0", "1", "m")}], {local}));");
        Code ByIndex(string bounds, string counter) =>
            Whole($"For({bounds}", $"{i}, _", Step(iteration(counter), $"return {local}"));
        Code ByRange(string bounds, string counter) => Whole(
            $"ForEach(Partitioner.Create({bounds}{dice.Pick("", "", ", 1", ", 7", ", m + 1", ", 300")})", $"{range}, _",
            new Code($"for (var {i} = {range}.Item1; {i} < {range}.Item2; {i}++){Code.Block(
                Step(iteration(counter), "continue"))}\n"));
        Code ByItem()
        {
            parameters.Add("short[] items");
            Scope scope = iteration($"((int){i})").With(new Variable(item, Number.Short, IsWritable: false));
            return Whole("ForEach(items[..n]", $"{item}, _, {i}", Step(scope, $"return {local}"));
        }

        return dice.Weighted(
            (4, () => ByIndex($"{dice.Pick("0", "0", "m")}, n", i)),
            (1, () => ByIndex("start, start + n", $"({i} - start)")),
            (2, () => ByIndex("0L, n", $"((int){i})")),
            (1, () => ByIndex("3L * start, 3L * start + n", $"((int)({i} - 3L * start))")),
            (3, () => ByRange("0, n", i)),
            (1, () => ByRange("start, start + n", $"({i} - start)")),
            (2, () => ByRange("3L * start, 3L * start + n", $"((int)({i} - 3L * start))")),
            (3, ByItem));
    }
}
