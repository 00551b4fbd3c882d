namespace Hybridizer.KernelLibrary;

[Replaces("System.Linq.Enumerable")]
static class Queries
{
    /// <summary>Trimmed programs set this, for fewer classes of iterator with the same results.</summary>
    public static bool get_IsSizeOptimized() => false;
}
