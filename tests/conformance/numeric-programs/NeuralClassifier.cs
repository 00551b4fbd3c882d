using System;
using System.Buffers;
using System.Collections.Immutable;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Inference in a small residual network with half-precision weights, pooled buffers and top-k labels.
public class NeuralClassifier : Case
{
    const int Width = 12, Top = 3;

    public interface IActivation
    {
        static abstract float Apply(float x);
    }

    struct Relu : IActivation
    {
        public static float Apply(float x) => float.Max(x, 0);
    }

    struct Gelu : IActivation
    {
        public static float Apply(float x) => 0.5f * x * (1 + MathF.Tanh(0.79788f * (x + 0.044715f * x * x * x)));
    }

    public interface ILayer
    {
        void Forward(ReadOnlySpan<float> input, Span<float> output);
    }

    sealed class Dense<TActivation>(Half[][] rows) : ILayer where TActivation : IActivation
    {
        public void Forward(ReadOnlySpan<float> input, Span<float> output)
        {
            for (int i = 0; i < rows.Length; i++)
            {
                float sum = 0;
                for (int j = 0; j < input.Length; j++) sum = MathF.FusedMultiplyAdd((float)rows[i][j], input[j], sum);
                output[i] = TActivation.Apply(sum);
            }
        }
    }

    sealed class Residual(ILayer inner) : ILayer
    {
        public void Forward(ReadOnlySpan<float> input, Span<float> output)
        {
            float[] buffer = ArrayPool<float>.Shared.Rent(input.Length);
            try
            {
                inner.Forward(input, buffer);
                int i = 0, lanes = Vector<float>.Count;
                for (; i <= input.Length - lanes; i += lanes)
                    (new Vector<float>(input[i..]) + new Vector<float>(buffer, i)).CopyTo(output[i..]);
                for (; i < input.Length; i++) output[i] = input[i] + buffer[i];
            }
            finally
            {
                ArrayPool<float>.Shared.Return(buffer);
            }
        }
    }

    [EntryPoint]
    public static void Classify(ImmutableArray<ILayer> layers, float[][] samples, int[] labels, float[] confidences)
    {
        Parallel.For(0, samples.Length, n =>
        {
            float[] current = (float[])samples[n].Clone(), next = new float[Width];
            foreach (ILayer layer in layers)
            {
                layer.Forward(current, next);
                (current, next) = (next, current);
            }
            float peak = current.Max(), total = current.Sum(x => MathF.Exp(x - peak));
            var ranking = current.Select((x, label) => new { Label = label, Odds = MathF.Exp(x - peak) / total })
                .OrderByDescending(guess => guess.Odds)
                .Take(Top);
            int slot = n * Top;
            foreach (var guess in ranking) (labels[slot], confidences[slot++]) = (guess.Label, guess.Odds);
        });
    }

    public override void Check(HybRunner runner)
    {
        var random = new Random(5);
        T[][] Matrix<T>(int rows) where T : INumber<T> => [.. Enumerable.Range(0, rows).Select(_ =>
            Enumerable.Range(0, Width).Select(_ => T.CreateChecked(2 * random.NextDouble() - 1)).ToArray())];
        ImmutableArray<ILayer> layers =
            [new Dense<Relu>(Matrix<Half>(Width)), new Residual(new Dense<Gelu>(Matrix<Half>(Width)))];
        float[][] samples = Matrix<float>(16);
        int[] wantLabels = new int[16 * Top], gotLabels = new int[16 * Top];
        float[] want = new float[16 * Top], got = new float[16 * Top];
        Classify(layers, samples, wantLabels, want);
        runner.Bind(Classify)(layers, samples, gotLabels, got);
        Expect.Same(wantLabels, gotLabels, "labels");
        Expect.Close(want, got, 1e-4, "confidences");
    }
}
