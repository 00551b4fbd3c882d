static class Samples
{
    public static void Expect<T>(T want, T got)
    {
        if (!want.Equals(got)) throw new InvalidOperationException($"a sample gives {got}, not {want}");
    }

    static void Main()
    {
        Program.Check();
        KernelSamples.Check();
        Console.WriteLine("all samples hold");
    }
}
