// Arrays that ask for constant memory get room there, by MaxSize or their initialiser, for as long as there is any.
// emits: __constant__ ConstantArrays hybridizer_constants;
// emits: alignas(16) float Weights[3];
// emits: alignas(16) int32_t c_taps[100];
// emits: alignas(16) double Unsized[1024];
// emits: , hybridizer_constants.Weights,
// never: hybridizer_constants.Global
// never: hybridizer_constants.TooLarge
class Kernels
{
    [ConstantMemory] static readonly float[] Weights = [1, 2, 3];
    [HybridConstant(ConstantLocation.ConstantMemory, MaxSize = 100, Symbol = "c_taps")] static int[] Taps = [];
    [HybridConstant(Location = ConstantLocation.ConstantMemory)] static double[] Unsized = [];
    [HybridConstant] static readonly float[] Global = [1, 2, 3];
    [ConstantMemory] static readonly byte[] TooLarge = new byte[65536];

    static double Others(int i) => Taps[i] + Unsized[i] + Global[i] + TooLarge[i];

    [EntryPoint]
    static void Run(double[] results, int i) => results[0] = Weights[i] + Others(i);
}
