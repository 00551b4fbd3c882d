namespace Hybridizer.KernelLibrary;

[Replaces("System.Linq.Enumerable")]
static class Queries
{
    /// <summary>A switch for trimmed programs, which chooses between two sets of iterators with the same results.</summary>
    public static bool get_IsSizeOptimized() => false;
}
