using Hybridizer.Runtime.CUDAImports;

/// <summary>What a workload's size is in each suite. 0 leaves it out of that suite.</summary>
public readonly record struct Sizes(int Gpu, int Cpu, int Check);

/// <summary>The fastest CUDA that is known for a job, by any algorithm.</summary>
/// <param name="Scale">Turns its time into the time for the workload's amount of work.</param>
/// <param name="Reference">What it computes, if not the workload's result.</param>
public sealed record Limit(string Label, string Function, double Scale = 1, Action<Array[]>? Reference = null);

/// <summary>
/// A C# kernel and its data. Each subclass has an entry point <c>Run</c> that takes the size and then the arrays, and
/// the suites find it by reflection.
/// </summary>
public abstract class Workload
{
    public static IEnumerable<Workload> All => typeof(Workload).Assembly.GetTypes()
        .Where(type => type.IsSubclassOf(typeof(Workload)) && !type.IsAbstract)
        .OrderBy(type => type.Name, StringComparer.Ordinal)
        .Select(type => (Workload)Activator.CreateInstance(type)!);

    public string Name => GetType().Name;

    public abstract Sizes Sizes { get; }

    /// <summary>The function that does the same in the libraries of handwritten/.</summary>
    public abstract string Baseline { get; }

    public virtual Limit? Limit => null;

    /// <summary>Whether the kernel reads thread indices, so that calling it in .NET is no rival.</summary>
    public virtual bool UsesBlocks => false;

    public abstract Data[] Make(int size);

    /// <summary>Computes the right result in .NET.</summary>
    public virtual void Reference(int size, Array[] arrays) =>
        GetType().GetMethod("Run")!.Invoke(null, [size, .. arrays]);

    /// <param name="runner">For this workload alone, so its shape may be set.</param>
    /// <param name="arrays">Ordinary or resident arrays.</param>
    public virtual Action Launcher(HybRunner runner, int size, dynamic[] arrays)
    {
        dynamic kernels = runner.Wrap(this);
        return arrays switch
        {
            [var a] => () => kernels.Run(size, a),
            [var a, var b] => () => kernels.Run(size, a, b),
            [var a, var b, var c] => () => kernels.Run(size, a, b, c),
            [var a, var b, var c, var d, var e] => () => kernels.Run(size, a, b, c, d, e),
            _ => throw new NotSupportedException($"{Name} has {arrays.Length} arrays"),
        };
    }

    /// <summary>Runs a reference from the initial values, and keeps its result as the right one.</summary>
    public static void Expect(Data[] data, Action<Array[]> reference)
    {
        foreach (Data array in data) array.Reset();
        reference(Array.ConvertAll(data, array => array.Values));
        foreach (Data array in data) array.Expect();
    }

    /// <summary>Runs once on the host's arrays, and throws if the result is not the expected one.</summary>
    public static void Check(Data[] data, string contender, Action run)
    {
        foreach (Data array in data) array.Reset();
        run();
        foreach (Data array in data) array.Check(contender);
    }
}
