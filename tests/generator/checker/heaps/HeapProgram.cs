/// <summary>A generated class, whose fields are the roots of a heap.</summary>
abstract class HeapProgram
{
    public abstract Traits Traits { get; }

    public abstract Type StaticsClass { get; }

    public abstract Delegate Kernel { get; }

    public abstract Delegate Twin { get; }

    /// <summary>Sets the roots and the statics.</summary>
    public abstract void Fill(HeapBuilder build);

    /// <summary>Calls the twin, or the bound kernel, with the roots.</summary>
    public abstract void Call(Delegate kernel, Launch launch);
}

/// <param name="Seed">The program's, which also decides its heaps and launches.</param>
/// <param name="IsAlone">The kernel may write anything, so nothing may run beside it.</param>
/// <param name="IsSerial">It runs on one thread.</param>
/// <param name="Interleaves">It heeds a launch's stride.</param>
/// <param name="StartsAtZero">It ignores a launch's first index.</param>
/// <param name="HasOnlyArrays">Its roots have no references, and so can be long.</param>
sealed record Traits(int Seed, bool IsAlone, bool IsSerial, bool Interleaves, bool StartsAtZero, bool HasOnlyArrays);

/// <summary>One call of a kernel, for some of the indices below the size. The index Trap may fault.</summary>
sealed record Launch(int Size, int From, int To, int Stride, int Part, int Trap)
{
    /// <summary>Not zero for each iteration that has started.</summary>
    public int[] Trace { get; init; } = new int[Size];

    public Exception[] Thrown { get; set; } = [];
}

/// <summary>
/// The parallel loop of a twin. After a fault .NET leaves it open which other iterations ran, so the twin runs those
/// that the launch started, each to its end or its own fault.
/// </summary>
static class Replay
{
    static readonly List<Exception> Gathered = [];

    /// <summary>The trace of a launch that threw, or null to run every iteration.</summary>
    public static int[]? Started { get; set; }

    public static IEnumerable<int> Indices(int from, int to)
    {
        Gathered.Clear();
        for (int index = from; index < to; index++)
            if (Started?[index] != 0) yield return index;
        if (Gathered.Count > 0) throw new AggregateException(Gathered);
    }

    public static void Gather(Exception error) => Gathered.Add(error);
}
