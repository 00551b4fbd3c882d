using System.Runtime.InteropServices;

/// <summary>The processes of an MPI job, through ranks.c.</summary>
static class Ranks
{
    const string Library = "ranks";

    [DllImport(Library, EntryPoint = "ranks_start")]
    public static extern void Start(out int rank, out int count, out int rankOnNode);

    /// <summary>Trades the values for those of another rank, which makes the same call.</summary>
    [DllImport(Library, EntryPoint = "ranks_swap")]
    public static extern void Swap([In, Out] double[] values, int length, int other);

    /// <summary>The greatest of all ranks' values.</summary>
    [DllImport(Library, EntryPoint = "ranks_max")]
    public static extern double Max(double value);

    [DllImport(Library, EntryPoint = "ranks_finish")]
    public static extern void Finish();
}
