using System.Diagnostics;

namespace Generator;

/// <summary>Cuts a failing kernel down. A build is what costs, so each one tries many cuts, each as a kernel.</summary>
/// <param name="path">Where the command expects the kernels.</param>
/// <param name="command">Builds and runs them, with the checker's output as its own.</param>
sealed class Reducer(string path, string[] command)
{
    const int TriesPerBuild = 40;

    /// <summary>The smallest failing form that was found, or null if the kernel passes.</summary>
    public Specimen? Reduce(Specimen specimen)
    {
        if (Failing(specimen, [[]]).Count == 0) return null;
        var needed = new HashSet<Code>();
        while (true)
        {
            Code[][] singles = [.. specimen.Cuttable().Except(needed)
                .OrderByDescending(piece => piece.Render(specimen.Cuts, isReference: false).Length)
                .Take(TriesPerBuild).Select(piece => new[] { piece })];
            if (singles.Length == 0) return specimen;
            Code[] harmless = [.. Failing(specimen, singles).Select(cuts => cuts[0])];
            needed.UnionWith(singles.Select(cuts => cuts[0]).Except(harmless));
            if (harmless.Length == 0) continue;

            // Cuts that are harmless alone may not be together.
            Code[][] together = [.. Enumerable.Range(1, harmless.Length).Select(count => harmless[..count])];
            Code[] most = Failing(specimen, together).LastOrDefault(together[0]);
            specimen = specimen with { Cuts = [.. specimen.Cuts, .. most] };
            Console.Error.WriteLine($"down to {specimen.Text.Length} characters");
        }
    }

    List<Code[]> Failing(Specimen specimen, Code[][] tries)
    {
        Specimen.WriteAll(path, [.. tries.Select((cuts, index) =>
            specimen with { Name = $"Try{index}", Cuts = [.. specimen.Cuts, .. cuts] })]);
        using Process process =
            Process.Start(new ProcessStartInfo(command[0], command[1..]) { RedirectStandardOutput = true })!;
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        if (!output.Contains(" passed, ", StringComparison.Ordinal))
            throw new InvalidOperationException($"The kernels in {path} did not build:\n{output}");
        return [.. tries.Where((_, index) => output.Contains($"FAIL Try{index}:", StringComparison.Ordinal))];
    }
}
