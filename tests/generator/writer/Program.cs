using Generator;

switch (args)
{
    case ["write", var path, var first, var count]:
        Specimen.WriteAll(path, [.. Enumerable.Range(int.Parse(first), int.Parse(count)).Select(Specimen.OfSeed)]);
        return 0;
    case ["reduce", var path, var seed, _, ..]:
        Specimen? reduced = new Reducer(path, args[3..]).Reduce(Specimen.OfSeed(int.Parse(seed)));
        if (reduced is not null) Specimen.WriteAll(path, [reduced]);
        Console.WriteLine(reduced?.Text ?? $"The kernel of seed {seed} passes.");
        return reduced is null ? 1 : 0;
    default:
        Console.Error.WriteLine("usage: write FILE.cs FIRST_SEED COUNT | reduce FILE.cs SEED COMMAND...");
        return 2;
}
