using Hybridizer.Runtime.CUDAImports;

/// <summary>A GPU benchmark of something other than kernel time.</summary>
public abstract class ProgramBenchmark
{
    public string Name => GetType().Name;

    /// <summary>Whether it calls <see cref="Handwritten.Rivals"/>, which a build may leave out.</summary>
    public virtual bool NeedsRivals => false;

    /// <summary>What of it can run on a CPU flavor, at a small size. It throws on a wrong result.</summary>
    public virtual Action<HybRunner>? Check => null;

    /// <summary>Throws on a wrong result.</summary>
    public abstract IEnumerable<(string Contender, string Time)> Run(HybRunner runner, cudaStream_t stream);

    /// <summary>Adds its row to the table of targets, if it has a target, after <see cref="Run"/>.</summary>
    public virtual void Judge(Report report) { }
}
