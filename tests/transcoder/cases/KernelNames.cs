// Every entry point gets a readable name of its own, and the file defines only the structs that it uses.
// kernel: Physics_Fluids_Kernels_Step Single
// kernel: Physics_Fluids_Kernels_Step_2 Flat
// kernel: Physics_Solids_Kernels_Step Single
// kernel: Physics_Fluids_Kernels_Fill_int Single
// kernel: Physics_Fluids_Kernels_Fill_double Single
// kernel: Physics_Fluids_Kernels_Gru00F6u00DFe Single
// kernel: Physics_Fluids_Kernels_Clear Single
// kernel: Physics_Fluids_Kernels_Clear_2 Flat
// kernel: my_name Single
// kernel: FFT_Run Single
// never: ResidentArrayGeneric
namespace Physics.Fluids
{
    class Kernels
    {
        [EntryPoint] static void Step(int[] a) => a[0]++;
        [EntryPoint] static void Step(FloatResidentArray a) => Parallel.For(0, 8, i => a[i]++);
        [EntryPoint] static void Fill<T>(T[] a, T value) => a[0] = value;
        [EntryPoint] static void Größe(int[] a) => a[0] = a.Length;
        [EntryPoint] static void Clear(int[] a) => a[0] = 0;
        [EntryPoint] static void _Clear(int[] a) => Parallel.For(0, a.Length, i => a[i] = 0);
        [EntryPoint("my name")] static void Named(int[] a) => a[0]--;

        static void Launch(HybRunner runner)
        {
            runner.Bind(Fill<int>)(new int[1], 1);
            runner.Bind(Fill<double>)(new double[1], 1);
        }
    }
}

namespace Physics.Solids
{
    class Kernels
    {
        [EntryPoint] static void Step(int[] a) => a[0] *= 2;
    }
}

class FFT
{
    [EntryPoint] static void Run(int[] a) => a[0] = 1;
}
