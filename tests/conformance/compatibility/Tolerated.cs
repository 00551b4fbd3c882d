using System;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Habits of existing programs that must keep working.
public class Tolerated : Case
{
    public sealed class Image(int width)
    {
        public readonly int Width = width;
        public readonly int[] Pixels = new int[width];

        public override bool Equals(object? obj) => obj is Image;
        public override int GetHashCode() => 0;
    }

    public interface IShape
    {
        int Area { get; }
        string Describe();
    }

    public sealed class Square : IShape
    {
        static readonly string Machine;

        static Square() => Machine = Environment.MachineName;

        public int Area => 9;
        public string Describe() => System.IO.Path.GetFullPath(Machine);
    }

    [IntrinsicFunction("no_such_function")]
    static int Invented(Uri address) => address.Port;

    [Kernel]
    public static int Unreached() => Invented(new Uri(Console.ReadLine()!));

    [EntryPoint]
    public static void Accumulate([Out] int[] total, [Out] Image image, IShape shape) =>
        Parallel.For(0, image.Width - 1, i =>
        {
            Interlocked.Add(ref total[0], i);
            image.Pixels[i] = shape.Area;
        });

    [EntryPoint]
    public static void Alias(int[] first, int[] second, Image left, Image right)
    {
        first[0] = 4;
        left.Pixels[0] = second[0];
        right.Pixels[0] = Equals(left, right) ? 5 : 6;
    }

    [EntryPoint]
    public static void ReturnEarly(IntResidentArray values, int count)
    {
        if (threadIdx.x >= count) return;
        int mirrored = values[count - 1 - threadIdx.x];
        CUDAIntrinsics.__syncthreads();
        values[threadIdx.x] = mirrored;
    }

    public override void Check(HybRunner runner)
    {
        using var resident = new IntResidentArray(100);
        Parallel.For(0, 100, i => resident[i] = i);
        runner.Bind(ReturnEarly, 1, 128)(resident, 100);
        Expect.Same((99, 0), (resident[0], resident[99]), "a return ahead of a barrier");

        dynamic kernels = runner.Wrap(this);
        int[] total = [77, 77];
        Image image = new(5), other = new(1);
        image.Pixels[4] = 77;
        kernels.Accumulate(total, image, new Square());
        Expect.Same([83, 77], total, "[Out] sums");
        Expect.Same([9, 9, 9, 9, 77], image.Pixels, "an [Out] object");

        kernels.Alias(total, total, image, other);
        Expect.Same((4, 5), (image.Pixels[0], other.Pixels[0]), "tracked by reference");

        // A block that is too large matters only to a kernel that can tell.
        kernels.SetDistrib(8, 8, 64, 64, 1, 0).Accumulate(total, new Image(101), new Square());
        Expect.Same([4954, 77], total, "a parallel loop in too large a block");
        kernels.SetDistrib(1, int.MaxValue).Alias(total, total, image, other);
        Expect.Same(4, total[0], "one thread's work in too large a block");
        ClearErrors.Throws<ArgumentException>(() => kernels.SetDistrib(8, 8, 64, 64, 1, 0).ReturnEarly(resident, 1),
            "4096 threads");
    }
}
