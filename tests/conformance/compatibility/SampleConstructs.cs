using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The attributes and constructs that existing programs combine: templates, constants, ignored members and filters.
public class SampleConstructs : Case
{
    [HybridConstant(Location = ConstantLocation.ConstantMemory)]
    public static float[] Stencil = [1, -2, 4];

    [HybridTemplateConcept]
    public interface IStep
    {
        [Kernel]
        float Apply(float value);
    }

    public struct Halve : IStep
    {
        [Kernel]
        public readonly float Apply(float value) => value / 2;
    }

    [HybridRegisterTemplate(Specialize = typeof(Chain<Halve>))]
    public sealed class Chain<T> : IStep where T : struct, IStep
    {
        [HybridizerIgnore]
        public readonly System.IO.Stream Log = System.IO.Stream.Null;

        [Kernel]
        public float Apply(float value) => default(T).Apply(default(T).Apply(value));
    }

    static float Run(Func<float, float> step, float value) => step(value);

    static int Lookup(string key) => key switch { "left" => 1, "right" => 2, _ => 0 };

    [EntryPoint("Filter", SharedSize = 0)]
    public static void Filter(byte[,] image, float[] results, IStep step, string side) =>
        Parallel.For(0, image.GetLength(0), row =>
        {
            float sum = 0;
            for (uint column = 0; column < 3; column++) sum += Stencil[column] * image[row, column];
            results[row] = Run(step.Apply, sum) + Lookup(side);
            AtomicExpr.apply(ref results[2], sum, (most, next) => Math.Max(most, next));
        });

    [EntryPoint]
    public static void Greet() => Console.Out.Write("{0}, {1}, {2}", threadIdx.x, blockIdx.x, blockDim.x);

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        float[] results = new float[3];
        kernels.Filter(new byte[,] { { 8, 0, 1 }, { 0, 2, 9 } }, results, new Chain<Halve>(), "right");
        Expect.Same([5, 10, 32], results);

        System.IO.TextWriter console = Console.Out, written = new System.IO.StringWriter();
        Console.SetOut(written);
        try
        {
            kernels.SetDistrib(1, 1).Greet();
        }
        finally
        {
            Console.SetOut(console);
        }
        Expect.Same("0, 0, 1", written.ToString(), "output");
    }
}
