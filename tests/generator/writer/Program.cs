using Generator;

switch (args)
{
    case ["write", ("numbers" or "nests" or "heaps") and var subject, var path, var first, var count]:
        Specimen.WriteAll(path,
            [.. Enumerable.Range(int.Parse(first), int.Parse(count)).Select(seed => Specimen.OfSeed(subject, seed))]);
        return 0;
    case ["reduce", ("numbers" or "nests" or "heaps") and var subject, var path, var seed, _, ..]:
        Specimen? reduced = new Reducer(path, args[4..]).Reduce(Specimen.OfSeed(subject, int.Parse(seed)));
        if (reduced is not null) Specimen.WriteAll(path, [reduced]);
        Console.WriteLine(reduced?.Text ?? $"The kernel of seed {seed} passes.");
        return reduced is null ? 1 : 0;
    default:
        Console.Error.WriteLine("usage: write numbers|nests|heaps FILE.cs FIRST_SEED COUNT");
        Console.Error.WriteLine("       reduce numbers|nests|heaps FILE.cs SEED COMMAND...");
        return 2;
}
