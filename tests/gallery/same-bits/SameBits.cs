using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

// Prints a digest of the bits of each kind of result, for compare.sh to compare between a Debug and a Release build.
// An optimiser would work out a function of literals by itself, and more exactly than the math library does.
static class SameBits
{
    static readonly string[] Names = ("sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp log " +
        "log2 log10 cbrt pow square root inverse power-of-2 sqrt product quotient remainder saturated").Split(' ');

    const int Columns = 28, Samples = 20_000, Literals = 3;

    // Each TSite gets a copy with one caller, which a compiler then inlines.
    static void FillRow<T, TSite>(T[] results, int row, T x, T y) where T : IFloatingPointIeee754<T>
    {
        int at = row * Columns;
        T two = T.One + T.One;
        results[at++] = T.Sin(x);
        results[at++] = T.Cos(x);
        results[at++] = T.Tan(x);
        results[at++] = T.Asin(x);
        results[at++] = T.Acos(x);
        results[at++] = T.Atan(x);
        results[at++] = T.Atan2(x, y);
        results[at++] = T.Sinh(x);
        results[at++] = T.Cosh(x);
        results[at++] = T.Tanh(x);
        results[at++] = T.Asinh(x);
        results[at++] = T.Acosh(y);
        results[at++] = T.Atanh(x);
        results[at++] = T.Exp(x);
        results[at++] = T.Log(x);
        results[at++] = T.Log2(x);
        results[at++] = T.Log10(x);
        results[at++] = T.Cbrt(x);
        results[at++] = T.Pow(x, y);
        results[at++] = T.Pow(x, two);
        results[at++] = T.Pow(x, T.One / two);
        results[at++] = T.Pow(x, -T.One);
        results[at++] = T.Pow(two, x);
        results[at++] = T.Sqrt(x);
        results[at++] = x * y + x - y * y;
        results[at++] = x / y + x / (two + T.One);
        results[at++] = x % y;
        results[at] = T.CreateTruncating(int.CreateSaturating(x * T.CreateTruncating(1 << 24)));
    }

    [EntryPoint]
    static void OfData(double[] inputs, double[] doubles, float[] floats) => Parallel.For(0, Samples, i =>
    {
        FillRow<double, int>(doubles, i, inputs[i], inputs[Samples - 1 - i]);
        FillRow<float, int>(floats, i, (float)inputs[i], (float)inputs[Samples - 1 - i]);
    });

    [EntryPoint]
    static void OfLiterals(double[] doubles, float[] floats)
    {
        FillRow<double, byte>(doubles, 0, 0.3, 1.7);
        FillRow<double, char>(doubles, 1, 0.61, 2.9);
        FillRow<double, long>(doubles, 2, 0.87, 1.1);
        FillRow<float, byte>(floats, 0, 0.3f, 1.7f);
        FillRow<float, char>(floats, 1, 0.61f, 2.9f);
        FillRow<float, long>(floats, 2, 0.87f, 1.1f);
    }

    [EntryPoint]
    static void SumByBlock(double[] inputs, float[] sums)
    {
        float[] partial = new SharedMemoryAllocator<float>().allocate(blockDim.x);
        float sum = 0;
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < inputs.Length; i += gridDim.x * blockDim.x)
            sum += (float)inputs[i] * 0.1f;
        partial[threadIdx.x] = sum;
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            CUDAIntrinsics.__syncthreads();
            if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
        }
        if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
    }

    // The sign and payload of a NaN are not promised.
    static void Print<T>(string name, IEnumerable<T> values) where T : INumber<T>
    {
        ulong digest = 0;
        foreach (double value in values.Select(double.CreateChecked))
        {
            ulong bits = double.IsNaN(value) ? 1 : BitConverter.DoubleToUInt64Bits(value);
            digest = (BitOperations.RotateLeft(digest, 5) ^ bits) * 0x9E3779B97F4A7C15;
        }
        if (digest == 0) throw new InvalidOperationException($"{name} is all zeros");
        Console.WriteLine($"{typeof(T).Name} {name} {digest:x16}");
    }

    static void PrintColumns<T>(string source, T[] results) where T : INumber<T>
    {
        for (int column = 0; column < Columns; column++)
            Print($"{Names[column]} of {source}", results.Where((_, index) => index % Columns == column));
    }

    static void Main()
    {
        HybRunner runner = HybRunner.Cuda();
        var random = new Random(5);
        double[] inputs = new double[Samples];
        for (int i = 0; i < Samples; i++) inputs[i] = Math.ScaleB(random.NextDouble() * 2 - 1, random.Next(-8, 12));

        double[] doubles = new double[Samples * Columns];
        float[] floats = new float[doubles.Length], sums = new float[4];
        runner.Bind(OfData)(inputs, doubles, floats);
        PrintColumns("data", doubles);
        PrintColumns("data", floats);
        runner.Bind(OfLiterals)(doubles = new double[Literals * Columns], floats = new float[Literals * Columns]);
        PrintColumns("literals", doubles);
        PrintColumns("literals", floats);
        runner.Bind(SumByBlock, sums.Length, 256)(inputs, sums);
        Print("sums", sums);
    }
}
