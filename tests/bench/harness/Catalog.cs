using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Finds the benchmarks. Each folder of workloads/ is a part: an assembly of its own beside the program, so that
/// their kernels compile in parallel. The program holds the rest itself.
/// </summary>
public static class Catalog
{
    // As in CMakeLists.txt.
    static readonly string[] MainParts = ["dense", "stencils", "irregular", "allocating", "linq", "primitives"];

    static readonly string[] Parts =
    [
        .. MainParts, "tuned", "unseen1_polybench", "unseen1_rodinia", "unseen1_applications",
        "unseen2_polybench", "unseen2_rodinia", "unseen2_applications",
    ];

    static readonly Assembly Program = Assembly.GetEntryAssembly()!;

    static readonly Assembly[] Assemblies = [Program, .. Parts.Select(part => Load(Program, part)).OfType<Assembly>()];

    public static string[] MissingParts { get; } = Array.FindAll(Parts, part => Load(Program, part) is null);

    public static bool HasWholeMainSuite => !MissingParts.Intersect(MainParts).Any();

    public static Workload[] Workloads { get; } = Find<Workload>();

    public static ProgramBenchmark[] Programs { get; } = Find<ProgramBenchmark>();

    /// <summary>The same workload as it was built with another option, if it was.</summary>
    public static Workload? OtherBuild(Workload workload, string suffix) =>
        (Workload?)Load(workload.GetType().Assembly, suffix)?.CreateInstance(workload.Name);

    public static bool IsBuilt(string flavor) => File.Exists(PathOf(Program, flavor));

    /// <summary>For a benchmark's kernels. Throws rather than give the times of another flavor.</summary>
    public static HybRunner Runner(object benchmark, string flavor)
    {
        string satellite = PathOf(benchmark.GetType().Assembly, flavor);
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

    static string PathOf(Assembly owner, string suffix) =>
        Path.Join(AppContext.BaseDirectory, $"{owner.GetName().Name}_{suffix}.dll");

    static Assembly? Load(Assembly owner, string suffix) =>
        File.Exists(PathOf(owner, suffix)) ? Assembly.LoadFrom(PathOf(owner, suffix)) : null;

    static T[] Find<T>() =>
    [
        .. Assemblies.SelectMany(assembly => assembly.GetTypes().OrderBy(type => type.Name, StringComparer.Ordinal))
            .Where(type => type.IsSubclassOf(typeof(T)) && !type.IsAbstract)
            .Select(type => (T)Activator.CreateInstance(type)!),
    ];
}
