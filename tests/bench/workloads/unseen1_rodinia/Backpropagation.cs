using Hybridizer.Runtime.CUDAImports;

/// <summary>A training step, with momentum, of a network with one hidden layer and one output.</summary>
public sealed class Backpropagation() : Unseen(1, "backpropagation")
{
    const float Rate = 0.3f, Momentum = 0.3f, Target = 0.1f;

    [EntryPoint]
    public static void Run(float[] input, float[] hidden, float[,] weights, float[,] changes, float[] outputWeights)
    {
        Parallel.For(0, hidden.Length, j =>
        {
            float sum = 0;
            for (int k = 0; k < input.Length; k++) sum += weights[k, j] * input[k];
            hidden[j] = Sigmoid(sum);
        });

        float total = 0;
        for (int j = 0; j < hidden.Length; j++) total += outputWeights[j] * hidden[j];
        float output = Sigmoid(total), outputError = output * (1 - output) * (Target - output);

        Parallel.For(0, hidden.Length, j =>
        {
            float error = hidden[j] * (1 - hidden[j]) * outputWeights[j] * outputError;
            outputWeights[j] += Rate * outputError * hidden[j];
            for (int k = 0; k < input.Length; k++)
            {
                float change = Rate * error * input[k] + Momentum * changes[k, j];
                weights[k, j] += change;
                changes[k, j] = change;
            }
        });
    }

    public override Sizes Sizes => new(20_000, 443);

    public override Tolerances Tolerances => new(Strict: 1e-5);

    public override Data[] Make(int n) =>
    [
        Data.Floats(n, 1), Data.Scratch<float>(Hidden(n)), Data.Output(n * Hidden(n), i => 0.02f * Signed(i, 2)),
        Data.Output(n * Hidden(n), i => 0.001f * Signed(i, 3)), Data.Output(Hidden(n), i => 0.1f * Signed(i, 4)),
    ];

    public override object[] Numbers(int n, Data[] data) => [n, Hidden(n)];

    public override Job Arrange(int n, Data[] data, object[] arrays) => Reshaper.Arrange(arrays, to =>
    [
        arrays[0], arrays[1], to.Rectangular<float>(data[2], Hidden(n)), to.Rectangular<float>(data[3], Hidden(n)),
        to.Flat<float>(data[4]),
    ]);

    static int Hidden(int n) => n / 40;

    static float Sigmoid(float x) => 1 / (1 + MathF.Exp(-x));
}
