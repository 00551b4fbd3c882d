using System;
using System.Threading.Tasks;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A parallel loop over a rectangle.</summary>
public static class Parallel2D
{
    /// <summary>
    /// Calls <c>action(i, j)</c> once for each pair. Upper bounds are exclusive, and the first range feeds the second
    /// argument.
    /// </summary>
    public static void For(int fromJ, int toJ, int fromI, int toI, Action<int, int> action)
    {
        long? outer = Iteration.Current;
        Parallel.For(fromJ, toJ, Iteration.Options, j =>
        {
            using var iteration = new Iteration(outer, j * ((long)toI - fromI) + fromI);
            for (int i = fromI; i < toI; i++, iteration.Index++) action(i, j);
        });
    }
}
