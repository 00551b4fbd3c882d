using System;
using Hybridizer.Runtime.CUDAImports;

// Readonly statics stay on the device, but what a readonly array holds is seen afresh at each launch.
public class ReadonlyStatics : Case
{
    static readonly int Offset = Environment.ProcessorCount;
    static readonly int2 Scale = new(2, 3);
    static readonly IntResidentArray Table = new(1);
    static readonly int[] Changing = [5];

    [EntryPoint]
    public static void Fill(IntResidentArray results, int index) => results[index] = Offset + Scale.y * Table[0];

    [EntryPoint]
    public static void Copy(IntResidentArray results) => results[0] = Changing[0] + Scale.x;

    public override void Check(HybRunner runner)
    {
        using var results = new IntResidentArray(1);
        cuda.StreamCreate(out cudaStream_t stream);
        runner.SetStream(stream);
        for (int round = 1; round <= 3; round++)
        {
            Table[0] = Changing[0] = round;
            runner.Bind(Fill)(results, 0);
            Expect.Same(Offset + 3 * round, results[0], "from readonly values");
            runner.Bind(Copy)(results);
            Expect.Same(round + 2, results[0], "from a readonly array");
        }

        // A launch that copied anything would wait, and so throw at once.
        if (runner.Flavor == "CUDA")
        {
            runner.Bind(Fill)(results, 1);
            ClearErrors.Throws<IndexOutOfRangeException>(() => cuda.StreamSynchronize(stream), "ReadonlyStatics.cs");
        }
        cuda.StreamDestroy(stream);
    }
}
