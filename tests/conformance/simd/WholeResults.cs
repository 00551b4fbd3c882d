using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Counting digits by Log10, and a cube's side by Cbrt, comes out as in .NET.
public class WholeResults : Case
{
    [EntryPoint]
    public static void Run(double[] powers, int[] digits, int[] sides) => Parallel.For(0, powers.Length, i =>
    {
        digits[i] = (int)Math.Ceiling(Math.Log10(powers[i]));
        sides[i] = (int)MathF.Cbrt(i * i * i);
    });

    public override void Check(HybRunner runner)
    {
        double[] powers = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
        int[] wantDigits = new int[10], wantSides = new int[10], digits = new int[10], sides = new int[10];
        Run(powers, wantDigits, wantSides);
        runner.Wrap(this).Run(powers, digits, sides);
        Expect.Same(wantDigits, digits, "digits");
        Expect.Same(wantSides, sides, "sides");
    }
}
