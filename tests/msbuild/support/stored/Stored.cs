using System.Numerics;
using System.Text.RegularExpressions;
using Hybridizer.Runtime.CUDAImports;

// A kernel for each thing that a satellite shares with the runtime. Stored packages keep the source that they had.
public class Stored
{
    record Node(int Value, Node Next);

    static int scale = 1;

    [EntryPoint]
    static void Fault(int[] a) => a[a.Length] = 1;

    [EntryPoint]
    static void Loop(int[] a) => Parallel.For(0, a.Length, i => a[i] = i * i * scale);

    [EntryPoint]
    static void Block(int[] a)
    {
        int[] shared = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        shared[threadIdx.x] = threadIdx.x;
        CUDAIntrinsics.__syncthreads();
        a[threadIdx.x] = shared[blockDim.x - 1 - threadIdx.x];
    }

    [EntryPoint]
    static void Objects(Node[] lists) => Parallel.For(0, lists.Length, i => lists[i] = new(0, new(i, null)));

    [EntryPoint]
    static void Call(int[] a, Func<int, int> f) => a[0] = f(a[0]);

    [EntryPoint]
    static void Resident(IntResidentArray a) => Parallel.For(0, (int)a.Count, i => a[i] = 2 * i);

    [EntryPoint]
    static void Print(int value) => Console.WriteLine($"printed {value}");

    [EntryPoint]
    static void Shift(byte[] a, int count) => a[0] = ShiftLeft(a[0], count);

    static T ShiftLeft<T>(T value, int count) where T : IShiftOperators<T, int, T> => value << count;

    public static void RunAll()
    {
        HybRunner runner = HybRunner.Cuda();
        int[] squares = new int[10], reversed = new int[8], one = [7];
        var lists = new Node[10];
        using var resident = new IntResidentArray(10);
        runner.Bind(Loop)(squares);
        runner.Bind(Block, 1, 8)(reversed);
        runner.Bind(Objects)(lists);
        runner.Bind(Call)(one, x => x * squares[1] * 3);
        runner.Bind(Resident)(resident);
        Console.WriteLine($"loop {squares.Sum()} block {reversed.Sum()} objects {lists.Sum(list => list.Next.Value)}");
        Console.WriteLine($"called {one[0]} resident {runner.Reduce(resident, 0, (a, b) => a + b)}");
        try
        {
            runner.Bind(Fault)(one);
        }
        catch (IndexOutOfRangeException error)
        {
            Console.WriteLine($"fault {Regex.Match(error.Message, @"Stored\.cs\((\d+)").Groups[1]}");
        }
        runner.Bind(Print)(7);
    }

    // .NET 8 gives 0, and .NET 10 gives 2.
    public static void RunWithDotNet()
    {
        byte[] a = [1];
        HybRunner.Cuda().Bind(Shift)(a, 9);
        Console.WriteLine($"shifted {a[0]}");
    }
}
