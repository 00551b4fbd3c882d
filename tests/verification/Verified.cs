using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// Usage: PROGRAM SCENE... Launches kernels for HYBRIDIZER_VERIFY to check, and prints what the host then has.
static class Verified
{
    struct Particle
    {
        public byte Kind;
        public float3 Position;
        public Samples Samples;
    }

    [InlineArray(3)]
    struct Samples
    {
        double first;
    }

    sealed class Node(Node next)
    {
        public int Value;

        public Node Next => next;
    }

    sealed class Scene
    {
        public Particle[] Particles = new Particle[4];
        public long[,] Cells = new long[2, 3];
        public Node Chosen, List;
        public object Unused = new FileInfo("no kernel reads this");

        [EntryPoint]
        public void Step(int planted)
        {
            Parallel.For(0, Particles.Length, i =>
            {
                Particles[i].Position.y += i + (planted == 1 && i == 2 ? Skew : 0);
                Particles[i].Samples[2] += 1 + (planted == 2 && i == 3 ? Skew * 1e-15 : 0);
                Particles[i].Kind++;
            });
            Cells[1, 2] += 1 + (planted == 3 ? Skew : 0);
            Chosen = planted == 4 && Skew == 1 ? List : List.Next;
            Node last = List;
            while (last.Next is not null) last = last.Next;
            last.Value += 1 + (planted == 5 ? Skew : 0);
            total += 1 + (planted == 6 ? Skew : 0);
            Table[1] += 1 + (planted == 7 ? Skew : 0);
        }
    }

    static readonly int[] Table = [10, 20];
    static int total;

    // The planted fault: 1 in a kernel and 0 in .NET, which has one of these wherever this test runs.
    static int Skew => System.Runtime.Intrinsics.X86.X86Base.IsSupported || System.Runtime.Intrinsics.Arm.ArmBase.IsSupported ? 0 : 1;

    [EntryPoint]
    static void Shift(float[] first, float[] second, ref int calls, Span<float> part, ReadOnlySpan<byte> literal)
    {
        for (int i = 1; i < first.Length; i++) second[i] += first[i - 1];
        part[0] *= literal[1];
        Console.WriteLine($"call {++calls}");
    }

    [EntryPoint]
    static void Divide(float[] values, int steps) => Parallel.For(0, values.Length, i =>
    {
        if (i < 2) values[i] = (values[i] - i) / values[i];
        else if (steps < 0) values[i] = Skew == 1 ? -0f : 0f;
        else values[i] = BitConverter.Int32BitsToSingle(BitConverter.SingleToInt32Bits(1.5f) + steps * Skew * (i - 1));
    });

    [EntryPoint]
    static void Increase(IntResidentArray counts, int[] more, int planted)
    {
        counts[1] += 1 + planted * Skew;
        more[0]++;
    }

    [EntryPoint]
    static void Directed([In] int[] scratch, [Out] int[] results, int reads)
    {
        results[1] += reads;
        results[0] = scratch[1] = 7;
    }

    [EntryPoint]
    static void Index(int[] values, int inKernel, int inDotNet) => values[Skew == 1 ? inKernel : inDotNet] = 1;

    [EntryPoint]
    static void Strided(int[] owners, int planted)
    {
        for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < owners.Length; i += blockDim.x * gridDim.x)
            owners[i] += 10 * blockIdx.x + threadIdx.x + planted * Skew;
    }

    [EntryPoint]
    static void Reverse(int[] values, IntResidentArray launches, int planted)
    {
        int[] shared = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        shared[threadIdx.x] = values[threadIdx.x];
        CUDAIntrinsics.__syncthreads();
        values[threadIdx.x] = shared[blockDim.x - 1 - threadIdx.x] + planted * OnOpenMP();
        if (threadIdx.x == 0) Console.WriteLine($"reversal {++launches[0]}");
    }

    [IntrinsicConstant("(0)")]
    [IntrinsicConstant("(0)", Flavor = (int)HybridizerFlavor.AVX)]
    [IntrinsicConstant("(1)", Flavor = (int)HybridizerFlavor.OMP)]
    static int OnOpenMP() => throw new NotImplementedException();

    [EntryPoint]
    static unsafe void Poke(nint address) => (*(int*)address)++;

    static void Graphs(HybRunner runner, int planted)
    {
        var scene = new Scene();
        for (int i = 0; i < 100_000; i++) scene.List = new Node(scene.List);
        runner.Wrap(scene).Step(planted);
        Console.WriteLine($"scene {scene.Particles[2].Position.y} {scene.Cells[1, 2]} {total} {Table[1]}");
    }

    static void Aliases(HybRunner runner)
    {
        float[] values = [1, 2, 3];
        int calls = 0;
        runner.Bind(Shift)(values, values, ref calls, values.AsSpan(2), "12"u8);
        runner.Wrap(typeof(Verified)).Shift(values, values, ref calls, values, new byte[] { 0, 2 });
        Console.WriteLine($"values {string.Join(' ', values)} after {calls} calls");
    }

    static void Residents(HybRunner runner, int planted)
    {
        using IntResidentArray counts = new(2), more = new(1);
        for (int round = 0; round < 3; round++)
            runner.Wrap(typeof(Verified)).Increase(counts, more, round == 1 ? planted : 0);
        Console.WriteLine($"counts {counts[1]} {more[0]}");
    }

    static void Threads(HybRunner runner) => Parallel.For(0, 8, _ => Graphs(runner, 0));

    static unsafe void Unverifiable(HybRunner runner)
    {
        int[] values = [0, 0];
        using (runner.KeepResident(values)) runner.Bind(Index)(values, 1, 1);
        cuda.Malloc(out nint address, sizeof(int));
        cuda.Memset(address, 0, sizeof(int));
        runner.Bind(Poke)(address);
    }

    static void Run(HybRunner runner, string scene, int planted)
    {
        int[] numbers = [1, 2, 3, 4, 5, 6, 7], results = [0, planted, 5];
        switch (scene)
        {
            case "graph": Graphs(runner, planted); return;
            case "aliases": Aliases(runner); return;
            case "residents": Residents(runner, planted); return;
            case "threads": Threads(runner); return;
            case "unverifiable": Unverifiable(runner); return;
            case "rounding": runner.Bind(Divide)(new float[5], planted); return;
            case "directed": runner.Bind(Directed)(numbers, results, planted); break;
            case "index": runner.Bind(Index)(numbers, planted % 10, planted / 10); break;
            case "strided": runner.Bind(Strided, 2, 3)(numbers, planted); break;
            case "default-shape": runner.Bind(Strided)(new int[1000], 0); return;
            case "barrier": runner.Bind(Reverse, 1, 7)(numbers, new IntResidentArray(1), planted); break;
        }
        Console.WriteLine($"numbers {string.Join(' ', numbers)}");
    }

    static void Main(string[] arguments)
    {
        HybRunner runner = HybRunner.Cuda();
        foreach (string[] words in arguments.Select(argument => argument.Split('=')))
        {
            try
            {
                Run(runner, words[0], words.Length > 1 ? int.Parse(words[1]) : 0);
            }
            catch (Exception error)
            {
                Console.WriteLine($"caught {error.GetType().Name}: {error.Message}");
            }
        }
    }
}
