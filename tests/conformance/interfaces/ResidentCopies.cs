using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Fills and copies of resident arrays give what they give on plain ones, whichever side or GPU has the newest bytes.
public class ResidentCopies : Case
{
    const int Planes = 4, Rows = 6, Columns = 10, Length = Planes * Rows * Columns;

    record struct Colour(byte Red, byte Green, byte Blue);

    [EntryPoint]
    static void Raise(ResidentView<long> values) => Parallel.For(0, values.Length, i => values[i] += i);

    [EntryPoint]
    static void Mark(ResidentArrayGeneric<Colour> colours, FloatResidentArray numbers) =>
        (colours[0], numbers[0]) = (new(1, 2, 3), 5);

    [EntryPoint]
    static void Total(ResidentView<long> values, ResidentView<long> total)
    {
        foreach (long value in values) total[0] += value;
    }

    public override void Check(HybRunner runner)
    {
        CheckBasics();
        CheckAgainstArrays(runner);
        CheckWhereTheWorkIsDone(runner);
    }

    static void CheckBasics()
    {
        using IntResidentArray x = [1, 2, 3, 4, 5, 6];
        Expect.Same([2, 3, 4, 5], x[1..^1].ToArray());
        Expect.Same((6, 6, 5, 11), (x.Length, x[^1], x.Slice(2)[^2], x.As2D(2, 3).Row(1)[1..].Sum()));
        Expect.Same([2, 3, 5, 6], x.As2D(2, 3)[.., 1..].ToArray().Cast<int>().ToArray());
        Expect.Same([3, 6], [.. x.As3D(2, 1, 3)[.., .., ^1..]]);
        Expect.Same([], default(ResidentView<int>).ToArray());
        Expect.Throws<ArgumentException>(() => x.As2D(4, 2), "4 x 2", "6 elements");
        Expect.Throws<ArgumentException>(() => x.CopyTo(new int[5]), "5 elements", "6");
        Expect.Throws<ArgumentException>(() => x.As2D(2, 3).CopyTo(x.As2D(3, 2)), "3 x 2", "2 x 3");
        string proxy = x.GetType().GetCustomAttribute<DebuggerTypeProxyAttribute>()!.ProxyTypeName;
        object shown = Activator.CreateInstance(Type.GetType(proxy)!.MakeGenericType(typeof(int)), x.As2D(2, 3))!;
        Expect.Same(6, ((int[,])shown.GetType().GetProperty("Items")!.GetValue(shown)!)[1, 2], "in a debugger");
        x.Dispose();
        Expect.Throws<ObjectDisposedException>(() => x.Fill(1));
    }

    static void CheckAgainstArrays(HybRunner runner)
    {
        cuda.GetDeviceCount(out int gpus);
        HybRunner[] runners = runner.Flavor == "CUDA" && gpus > 1 ? [runner, HybRunner.Cuda(gpus - 1)] : [runner];
        var random = new Random(1);
        ResidentArrayGeneric<long>[] arrays = [new(Length), new(Length)];
        long[][] models = [new long[Length], new long[Length]];
        for (int step = 0; step < 600; step++)
        {
            int[] size = [random.Next(1, Planes + 1), random.Next(1, Rows + 1), random.Next(1, Columns + 1)];
            int kind = random.Next(4), to = random.Next(2), from = random.Next(2);
            if (kind == 0) size = [Planes, Rows, Columns];
            if (kind == 1) size[2] = Columns;
            var (target, places) = Box(arrays[to], size, random);
            var (source, sources) = Box(arrays[from], size, random);
            long[] values = [.. sources.Select(i => models[from][i])], got = new long[values.Length];
            switch (random.Next(8))
            {
                case 0:
                    Array.Fill(values, new[] { 0, 0x700000007, step }[step % 3]);
                    target.Fill(values[0]);
                    break;
                case 1:
                    target.CopyFrom(values);
                    break;
                case 2 or 3:
                    source.CopyTo(target);
                    break;
                case 4:
                    source.CopyTo(got);
                    Expect.Same(values, got, $"step {step}");
                    continue;
                case 5:
                    if (kind == 0) (arrays[to], models[to]) = (new(Length), new long[Length]);
                    else if (kind == 1) arrays[to].AsSpan()[step % Length] = models[to][step % Length] = step;
                    else if (kind == 2) arrays[to][step % Length] = models[to][step % Length] = step;
                    else Expect.Same(models[to], [.. arrays[to]], $"step {step}");
                    continue;
                default:
                    runners[step % runners.Length].Bind(Raise)(arrays[to][7..]);
                    for (int i = 7; i < Length; i++) models[to][i] += i - 7;
                    continue;
            }
            for (int i = 0; i < places.Length; i++) models[to][places[i]] = values[i];
        }
        for (int i = 0; i < arrays.Length; i++) Expect.Same(models[i], arrays[i].ToArray(), "at the end");
    }

    static (ResidentView3D<long>, int[]) Box(ResidentArrayGeneric<long> array, int[] size, Random random)
    {
        int plane = random.Next(Planes - size[0] + 1), row = random.Next(Rows - size[1] + 1);
        int column = random.Next(Columns - size[2] + 1);
        var places = from p in Enumerable.Range(plane, size[0])
                     from r in Enumerable.Range(row, size[1])
                     from c in Enumerable.Range(column, size[2])
                     select (p * Rows + r) * Columns + c;
        return (array.As3D(Planes, Rows, Columns).Slice(plane, row, column, size[0], size[1], size[2]), [.. places]);
    }

    static void CheckWhereTheWorkIsDone(HybRunner runner)
    {
        using ResidentArrayGeneric<Colour> colours = new(1000);
        using FloatResidentArray numbers = new(1000), copy = new(1000);
        runner.Bind(Mark)(colours, numbers);
        colours[1..].Fill(new(7, 8, 9));
        numbers[1..].Fill(2.5f);
        numbers[^2..].CopyFrom([3, 4]);
        numbers.CopyTo(copy);
        Expect.Same([new(1, 2, 3), new(7, 8, 9)], colours[..2].ToArray());
        Expect.Same([new(7, 8, 9)], colours[^1..].ToArray());
        Expect.Same([2.5f, 3, 4], copy[^3..].ToArray());
        if (runner.Flavor == "CUDA")
            Expect.True(new[] { colours.Status, numbers.Status, copy.Status }.All(
                status => status == ResidentArrayStatus.HostNeedsRefresh), "nothing was downloaded whole");

        using ResidentArrayGeneric<long> values = new(100), total = new(1);
        Span<long> old = values.AsSpan();
        using HybRecording add = runner.Record(() => runner.Bind(Total)(values[1..], total));
        add.Replay();
        old[1] = 5;
        values[2..].Fill(1);
        add.Replay();
        Expect.Same(5 + 98, total[0], "a replay after a write through an old span, and a fill");

        _ = values.HostPointer;
        values.Fill(3);
        values.RefreshDevice();
        Expect.Same(3, values[0], "after a needless refresh");
    }
}
