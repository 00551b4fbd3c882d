using System.Runtime.Intrinsics.X86;
using Hybridizer.Runtime.CUDAImports;

public abstract class Suite(string chartTitle)
{
    static readonly string OwnName = typeof(Suite).Assembly.GetName().Name!;

    public Report Report { get; } = new();

    public Chart Chart { get; } = new(chartTitle);

    public abstract IEnumerable<string> Names { get; }

    /// <summary>Why it cannot run on this machine, if so.</summary>
    public virtual string? Obstacle => null;

    public abstract void Run(Func<string, bool> isWanted);

    /// <summary>Throws rather than give the times of another flavor.</summary>
    protected static HybRunner Runner(string flavor, string? program = null)
    {
        string satellite = $"{program ?? OwnName}_{flavor}.dll";
        HybRunner runner = flavor switch
        {
            "CUDA" => HybRunner.Cuda(satellite),
            "OMP" => HybRunner.OMP(satellite),
            "AVX512" => HybRunner.AVX512(satellite),
            _ => HybRunner.AVX(satellite),
        };
        return runner.Flavor == flavor
            ? runner
            : throw new InvalidOperationException($"{runner.Flavor} stands in for {flavor}. Unset HYBRIDIZER_FLAVOR.");
    }

    protected static bool IsBuilt(string flavor) =>
        File.Exists(Path.Join(AppContext.BaseDirectory, $"{OwnName}_{flavor}.dll"));

    /// <summary>OMP, and the vector flavors that can run here. Says which it leaves out.</summary>
    protected List<string> CpuFlavors()
    {
        List<string> flavors = ["OMP"];
        foreach (var (flavor, isSupported) in new[] { ("AVX2", Avx2.IsSupported), ("AVX512", Avx512F.IsSupported) })
        {
            if (isSupported && IsBuilt(flavor)) flavors.Add(flavor);
            else Report.Line($"Without {flavor}: {(isSupported ? "it was not built" : "this processor lacks it")}.");
        }
        return flavors;
    }
}
