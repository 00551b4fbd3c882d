// What the host writes beside a running kernel stays: other elements, other members, even other bytes of a number.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class HostWritesDuringLaunch : Case
{
    const int Launches = 10;

    public struct Cell
    {
        public byte Kernels, Hosts;
        public short Unused;
    }

    [EntryPoint]
    static void AddToFirst(int[] a, int count) => Parallel.For(0, count, i => a[i] += 1);

    [EntryPoint]
    static void AddToEven(int[] a) => Parallel.For(0, a.Length, i => { if (i % 2 == 0) a[i] += 1; });

    [EntryPoint]
    static void AddToMember(Cell[] cells) => Parallel.For(0, cells.Length, i => cells[i].Kernels++);

    [EntryPoint]
    static void AddToLowBytes(Span<int> a)
    {
        Span<byte> bytes = System.Runtime.InteropServices.MemoryMarshal.AsBytes(a);
        for (int i = 0; i < bytes.Length; i += 4000) bytes[i]++;
    }

    delegate void SpanKernel(Span<int> a);

    /// <summary>Gives the number of times that the host made its pass.</summary>
    static int Race(Action launch, Action pass)
    {
        Task launches = Task.Run(() => { for (int round = 0; round < Launches; round++) launch(); });
        int passes = 0;
        for (; !launches.IsCompleted; passes++) pass();
        launches.Wait();
        return passes;
    }

    static void ExpectEach(int count, Func<int, bool> isRight, string what) =>
        Expect.Same(0, Enumerable.Range(0, count).Count(i => !isRight(i)), $"wrong {what} of {count}");

    public override void Check(HybRunner runner)
    {
        var addToFirst = runner.Bind(AddToFirst);
        var addToEven = runner.Bind(AddToEven);
        var addToMember = runner.Bind(AddToMember);
        var addToLowBytes = runner.Bind<SpanKernel>(AddToLowBytes);
        // Packed, in chunks, and overlapped with the kernel.
        foreach (int n in new[] { 5001, 200_001, 3_000_001 })
        {
            var a = new int[n];
            int passes = Race(() => addToFirst(a, n / 2), () => { for (int i = n / 2; i < n; i++) a[i]++; });
            ExpectEach(n, i => a[i] == (i < n / 2 ? Launches : passes), "halves");

            a = new int[n];
            passes = Race(() => addToEven(a), () => { for (int i = 1; i < n; i += 2) a[i]++; });
            ExpectEach(n, i => a[i] == (i % 2 == 0 ? Launches : passes), "neighbours");

            var cells = new Cell[n];
            passes = Race(() => addToMember(cells), () => { for (int i = 0; i < n; i++) cells[i].Hosts++; });
            ExpectEach(n, i => cells[i].Kernels == Launches && cells[i].Hosts == (byte)passes, "members");

            a = new int[n];
            passes = Race(() => addToLowBytes(a.AsSpan(1)), () =>
            {
                Span<byte> bytes = System.Runtime.InteropServices.MemoryMarshal.AsBytes(a.AsSpan(1));
                for (int i = 1; i < bytes.Length; i += 4000) bytes[i]++;
            });
            ExpectEach(n, i => a[i] == (i % 1000 == 1 ? Launches + 256 * (byte)passes : 0), "bytes");
        }
    }
}
