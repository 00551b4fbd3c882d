using Hybridizer.Runtime.CUDAImports;

interface IIndex { int Get(); }

class OwnIndex : IIndex { public int Get() => threadIdx.x; }

class Program
{
    int factor = 3;

    [EntryPoint] void Scale(int[] values) => Parallel.For(0, values.Length, i => values[i] *= factor);

    [EntryPoint] static void Shift(Span<int> all, int by, ref int sum) { foreach (ref int v in all) sum += v += by; }

    [EntryPoint] static void Step(IntResidentArray values, int by) => Parallel.For(0, 4, i => values[i] += by);

    [EntryPoint] static void Overrun(int[] values) => Parallel.For(0, 5, i => values[i] = i);

    [EntryPoint] static void Grid(int[] values) { values[0] = -1; values[Index()] = 1; }

    [EntryPoint] static void Hidden(int[] values, IIndex index) => Parallel.For(0, 4, i => values[i] = index.Get());

    [EntryPoint] static void Native(int[] values) => values[0] = Abs(values[0]);

    [IntrinsicFunction("abs")] static int Abs(int value) => 0;

    static int Index() => blockIdx.x;

    static void Refused(Action launch)
    {
        try { launch(); }
        catch (Exception error) { Console.WriteLine($"{error.GetType().Name}: {error.Message}"); }
    }

    static void Main()
    {
        cuda.ERROR_CHECK(cuda.GetDeviceProperties(out cudaDeviceProp gpu, 0));
        HybRunner runner = HybRunner.Cuda().SetDistrib(gpu.multiProcessorCount, 32);
        int[] values = [1, 2, 3, 4];
        int total = 0;
        using (runner.KeepResident(values)) runner.Wrap(new Program()).Scale(values);
        runner.Bind(Shift)(values.AsSpan(1), 10, ref total);
        Console.WriteLine($"{runner.Flavor}: {string.Join(' ', values)}, total {total}");

        using var resident = new IntResidentArray(4);
        resident.AsSpan()[0] = 9;
        using HybRecording steps = runner.Record(() => ((dynamic)runner).Step(resident, 2));
        steps.Replay();
        steps.Replay();
        runner.Wrap(new Program()).Scale(resident);
        runner.Sort(resident);
        resident.RefreshHost();
        cuda.ERROR_CHECK(cuda.DeviceSynchronize());
        Console.WriteLine($"resident: {string.Join(' ', resident)}, sum {runner.Sum(resident)}");

        LaunchInline(runner, resident);
        Refused(() => runner.Bind(Grid)(values));
        Refused(() => runner.Bind(Hidden)(values, new OwnIndex()));
        Refused(() => runner.Bind(Native)(values));
        Console.WriteLine($"untouched: {string.Join(' ', values)}; a direct call is thread {new OwnIndex().Get()}");
        Refused(() => runner.Bind(Overrun)(values));
    }

    static void LaunchInline(HybRunner runner, IntResidentArray cells)
    {
        runner.For(0, 1, 0, 4, (row, column) => cells[row * 4 + column] = column);
        int count = 0;
        using HybRecording steps = runner.Record(() =>
        {
            for (int by = 1; by <= 2; by++) runner.For(0, 4, i => cells[i] += by);
        });
        steps.Replay();
        Console.WriteLine($"inline: {runner.Run(() => cells[3])}");
        Refused(() => runner.Record(() => runner.Run(() => { count++; })).Replay());
    }
}
