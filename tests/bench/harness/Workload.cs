using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

/// <summary>What a workload's size is in each suite. 0 leaves it out of that suite.</summary>
/// <param name="Step">What the kernel needs its size to be a multiple of.</param>
public readonly record struct Sizes(int Gpu, int Cpu, int Check, int Step = 1)
{
    public Sizes(int timed, int check) : this(timed, timed, check) { }

    /// <summary>Nearly as large, but a multiple of no tile.</summary>
    public Sizes Odd => this with { Gpu = Gpu - 3 * Step, Cpu = Cpu - 3 * Step };
}

/// <summary>The largest <see cref="Workload.Error"/> that is allowed.</summary>
/// <param name="Strict">For those that keep the C#'s operations and their order. 0 asks for .NET's bits.</param>
/// <param name="Loose">For those that may fuse, reorder and approximate: FAST_MATH and the best rivals.</param>
public sealed record Tolerances(double Strict = 0, double Loose = 1e-4);

[Flags]
public enum Traits
{
    None = 0,

    /// <summary>The build was tuned on it, so it is not of the main suite.</summary>
    Tuned = 1,

    /// <summary>Another spelling or size of a workload, which no mean counts a second time.</summary>
    Variant = 2,

    /// <summary>Each iteration allocates.</summary>
    Allocates = 4,

    /// <summary>.NET runs it through our Parallel2D.For, at a delegate call for each point.</summary>
    Parallel2D = 8,

    /// <summary>It reads thread indices, so that calling it in .NET is no rival.</summary>
    Blocks = 16,

    /// <summary>The host takes longer to queue its launches than the GPU to run them.</summary>
    HostBound = 32,
}

public enum Role
{
    /// <summary>The same loop in CUDA.</summary>
    Port,

    /// <summary>CUDA after a transformation that a compiler could make, with the same bits.</summary>
    ByHand,

    /// <summary>The fastest CUDA that is known for the job, by any algorithm.</summary>
    Best,

    /// <summary>The same, from a library that not every toolkit has.</summary>
    Cublas,

    Ispc,
    OpenMP,
}

/// <summary>A function in handwritten/ that does a workload's job.</summary>
public sealed record Rival(Role Role, string Function)
{
    /// <summary>Turns its time into the time for the workload's amount of work.</summary>
    public double Scale { get; init; } = 1;

    /// <summary>What it computes, if not the workload's result. Such a rival comes last.</summary>
    public Action<Data[]>? Reference { get; init; }

    public bool IsOnGpu => Role is not (Role.Ispc or Role.OpenMP);

    public Handwritten Library => Role switch
    {
        Role.Cublas => Handwritten.Cublas,
        Role.Ispc => Handwritten.Ispc,
        Role.OpenMP => Handwritten.OpenMP,
        _ => Handwritten.Rivals,
    };
}

/// <summary>One run of a workload's kernel.</summary>
/// <param name="Launches">The arguments of each launch.</param>
public sealed record Job(IReadOnlyList<object[]> Launches)
{
    /// <summary>The arguments that are not the workload's flat arrays, and that a runner keeps resident.</summary>
    public object[] Graphs { get; init; } = [];

    /// <summary>Copies the result into the workload's arrays on the host, if the kernel leaves it elsewhere.</summary>
    public Action? Collect { get; init; }

    public static Job Of(params object[] arguments) => new([arguments]);

    public static Job Alternate(int launches, object[] even, object[] odd) =>
        new([.. Enumerable.Range(0, launches).Select(launch => launch % 2 == 0 ? even : odd)]);
}

/// <summary>A C# kernel, its data and its rivals. Each subclass has a static entry point <c>Run</c>.</summary>
public abstract class Workload
{
    public string Name => GetType().Name;

    public abstract Sizes Sizes { get; }

    public abstract Rival[] Rivals { get; }

    public virtual Traits Traits => Traits.None;

    /// <summary>The name that selects it with its like. Each set has its own means.</summary>
    public virtual string Set => Has(Traits.Tuned) ? "tuned" : "main";

    public virtual Tolerances Tolerances => new();

    /// <summary>Null if there is no method for .NET to run.</summary>
    public MethodInfo? Kernel =>
        GetType().GetMethod("Run", BindingFlags.Public | BindingFlags.Static | BindingFlags.FlattenHierarchy);

    public bool Has(Traits any) => (Traits & any) != 0;

    /// <summary>The kernel's arrays in order, then any that only rivals use.</summary>
    public abstract Data[] Make(int size);

    /// <summary>The kernel's arguments before its arrays. Rivals get the integers among them.</summary>
    public virtual object[] Numbers(int size, Data[] data) => [size];

    /// <param name="data">With their initial values.</param>
    /// <param name="arrays">What stands for each of them in a launch: an ordinary or a resident array.</param>
    public virtual Job Arrange(int size, Data[] data, object[] arrays) =>
        Job.Of([.. Numbers(size, data).Concat(arrays).Take(Kernel!.GetParameters().Length)]);

    public Job ArrangeOnHost(int size, Data[] data) => Arrange(size, data, [.. data.Select(array => array.Values)]);

    /// <summary>Computes the right result in .NET. Those whose kernel is slow there have a quicker way.</summary>
    public virtual void Reference(int size, Data[] data)
    {
        Job job = ArrangeOnHost(size, data);
        RunInDotNet(job);
        job.Collect?.Invoke();
    }

    /// <summary>How far the outputs are from the right ones.</summary>
    public virtual double Error(Data[] data, bool isStrict) => data.Error();

    public void RunInDotNet(Job job)
    {
        foreach (object[] arguments in job.Launches) Kernel!.Invoke(null, arguments);
    }

    /// <param name="runner">For this workload alone, so its shape may be set.</param>
    public virtual Action Launcher(HybRunner runner, int size, Job job)
    {
        object kernels = runner.Wrap(this);
        object[][] launches = [.. job.Launches];
        return () =>
        {
            foreach (object[] arguments in launches) Launch(kernels, arguments);
        };
    }

    // Only a dynamic call takes a resident array in place of an ordinary one.
    static object Launch(dynamic kernels, dynamic[] arguments) => arguments switch
    {
        [var a, var b] => kernels.Run(a, b),
        [var a, var b, var c] => kernels.Run(a, b, c),
        [var a, var b, var c, var d] => kernels.Run(a, b, c, d),
        [var a, var b, var c, var d, var e] => kernels.Run(a, b, c, d, e),
        [var a, var b, var c, var d, var e, var f] => kernels.Run(a, b, c, d, e, f),
        [var a, var b, var c, var d, var e, var f, var g] => kernels.Run(a, b, c, d, e, f, g),
        [var a, var b, var c, var d, var e, var f, var g, var h] => kernels.Run(a, b, c, d, e, f, g, h),
        [var a, var b, var c, var d, var e, var f, var g, var h, var i] => kernels.Run(a, b, c, d, e, f, g, h, i),
        _ => throw new NotSupportedException($"A kernel has {arguments.Length} arguments"),
    };
}
