using Hybridizer.Runtime.CUDAImports;

// No call here is of level 0 and component 1. With those options, the code must be that of this file without them.
class Costless
{
    static int onlyTraced = 3;
    float scale = 2;

    static float Twice(float x)
    {
        KernelTrace.Write(3, 1, $"twice {x}");
        return 2 * x;
    }

    [EntryPoint]
    void Flat(float[] first, float[] second, float[] unused, int count)
    {
        KernelTrace.Write(1, 1, $"output around the loop would make it staged: {onlyTraced++}");
        Parallel.For(0, count, i =>
        {
            KernelTrace.Write(0, 2, $"these are captured first: {scale} {count} {unused[i]} {second[i]:F3}");
            first[i] += Twice(second[i]);
            KernelTrace.Write(2, 1, i, $"{threadIdx.x} {first[i]++} {File.ReadAllText("no kernel can")}");
        });
    }

    [EntryPoint]
    static void Blocks(double[] values, int count)
    {
        double sum = 0;
        for (int i = threadIdx.x; i < count; i += blockDim.x)
        {
            KernelTrace.Write(1, 1, i, $"{sum.ToString()} {values[i + 1]}");
            if (values[i] > 0 && i != 7)
            {
                KernelTrace.Write(0, 4, $"positive");
                sum += values[i];
            }
        }
        values[threadIdx.x] = sum;
    }

    [EntryPoint]
    static void Plane(int[,] cells) => Parallel2D.For(0, cells.GetLength(0), 0, cells.GetLength(1), (i, j) =>
    {
        KernelTrace.Write(3, 1, $"{cells[j, i]}");
        cells[j, i] = i / j;
    });

    static void Main() { }
}
