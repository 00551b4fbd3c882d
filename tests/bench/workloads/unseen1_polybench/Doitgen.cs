using Hybridizer.Runtime.CUDAImports;

/// <summary>Transforms the last axis of a tensor by a square matrix, in place.</summary>
public sealed class Doitgen() : Unseen(1, "doitgen")
{
    [EntryPoint]
    public static void Run(int planes, int rows, int length, float[] tensor, float[] basis, float[] sums) =>
        Parallel2D.For(0, planes, 0, rows, (q, r) =>
        {
            int start = (r * rows + q) * length;
            for (int p = 0; p < length; p++)
            {
                float sum = 0;
                for (int s = 0; s < length; s++) sum += tensor[start + s] * basis[s * length + p];
                sums[start + p] = sum;
            }
            Array.Copy(sums, start, tensor, start, length);
        });

    public override Sizes Sizes => new(200, 19);

    public override Traits Traits => Traits.Parallel2D;

    public override Rival[] Rivals => [Port, Cublas];

    public override Data[] Make(int n)
    {
        int length = (n - 10) * (n - 14) * n;
        return
        [
            Data.Output(length, i => Signed(i, 1), isAlwaysReset: true), Data.Floats(n * n, 2, from: -1),
            Data.Scratch<float>(length),
        ];
    }

    public override object[] Numbers(int n, Data[] data) => [n - 10, n - 14, n];
}
