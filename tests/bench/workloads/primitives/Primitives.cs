using Hybridizer.Runtime.CUDAImports;

/// <summary>The device-wide primitives beside CUB's, from the call until the work is done.</summary>
public sealed unsafe class Primitives : ProgramBenchmark
{
    const int Count = 1 << 26, SortCount = 1 << 24;

    public override bool NeedsRivals => true;

    public override IEnumerable<(string, string)> Run(HybRunner runner, cudaStream_t stream)
    {
        runner.SetStream(stream);
        return [.. TimeSum(runner), .. TimeScan(runner), .. TimeSort(runner), .. TimeArgMin(runner),
            .. TimeWhere(runner)];
    }

    static (string, string)[] TimeSum(HybRunner runner)
    {
        Data[] data = [Data.Output<int>(1), Data.Input(Count, i => (int)Data.Noise(i, 1))];
        using DeviceData device = new(data);
        Action cub = Cub(runner, "sum_by_cub", Count, device);
        IntPtr total = data[0].Address;
        data.Expect(() =>
        {
            foreach (int value in data[1].As<int>()) *(int*)total += value;
        });
        // Both end with the sum on the host.
        (string, Action)[] contenders =
        [
            ("CUB", cub + (() => *(int*)total = Fetch(device.Addresses[0]))),
            ("C#", () => *(int*)total = runner.Sum(Resident(device, 1))),
        ];
        foreach (var (name, run) in contenders) data.Check(name, run);
        return Time("sum of 64M integers", contenders, () => { });
    }

    static (string, string)[] TimeScan(HybRunner runner)
    {
        Data[] data = [Data.Output<int>(Count), Data.Input(Count, i => (int)Data.Noise(i, 1))];
        using DeviceData device = new(data);
        data.Expect(() =>
        {
            int[] results = data[0].As<int>(), values = data[1].As<int>();
            for (int i = 0, sum = 0; i < Count; i++) results[i] = sum += values[i];
        });
        (string, Action)[] contenders =
        [
            ("CUB", Cub(runner, "scan_by_cub", Count, device) + Wait),
            ("C#", () => runner.InclusiveSum(Resident(device, 1), Resident(device, 0))),
        ];
        foreach (var (name, run) in contenders) device.Check(name, run);
        return Time("scan of 64M integers", contenders, () => { });
    }

    static (string, string)[] TimeSort(HybRunner runner)
    {
        // The keys are a known sequence, shuffled by steps that can each be undone, so no slow sort is needed here.
        const int Spread = (int)((1L << 32) / SortCount);
        static int KeyAt(int rank) => int.MinValue + rank * Spread + (int)(Data.Noise(rank, 1) % Spread);
        static int Shuffled(int i) => KeyAt((i ^ i >> 11) * 0x3779B1 & (SortCount - 1));
        Data[] data = [Data.Output(SortCount, Shuffled), Data.Input(SortCount, Shuffled)];
        using DeviceData device = new(data);
        data.Expect(() => Parallel.For(0, SortCount, i => data[0].As<int>()[i] = KeyAt(i)));
        (string, Action)[] contenders =
        [
            ("CUB", Cub(runner, "sort_by_cub", SortCount, device) + Wait),
            ("C#", () => runner.Sort(Resident(device, 0))),
        ];
        foreach (var (name, run) in contenders) device.Check(name, run);
        return Time("sort of 16M integers", contenders, Cub(runner, "copy_4_byte_elements", SortCount, device));
    }

    static (string, string)[] TimeArgMin(HybRunner runner)
    {
        Data[] data = [Data.Output<int>(2), Data.Input(Count, i => (int)Data.Noise(i, 1))];
        using DeviceData device = new(data);
        int[] values = data[1].As<int>();
        int want = Array.IndexOf(values, values.Min());
        void Check(int index) => DataSets.Require("ArgMin", Math.Abs(index - want), 0);
        (string, Action)[] contenders =
        [
            ("CUB", Cub(runner, "arg_min_by_cub", Count, device) + (() => Check(Fetch(device.Addresses[0])))),
            ("C#", () => Check(runner.ArgMin(Resident(device, 1)))),
        ];
        return Time("ArgMin of 64M integers", contenders, () => { });
    }

    static (string, string)[] TimeWhere(HybRunner runner)
    {
        Data[] data = [Data.Output<int>(Count), Data.Output<int>(1), Data.Input(Count, i => (int)Data.Noise(i, 1))];
        using DeviceData device = new(data);
        data.Expect(() =>
        {
            int[] even = Array.FindAll(data[2].As<int>(), value => value % 2 == 0);
            even.CopyTo(data[0].As<int>(), 0);
            data[1].As<int>()[0] = even.Length;
        });
        (string, Action)[] contenders =
        [
            ("CUB", Cub(runner, "select_even_by_cub", Count, device) + Wait),
            ("C#", () => runner.Where(Resident(device, 2), Resident(device, 0), Resident(device, 1), v => v % 2 == 0)),
        ];
        foreach (var (name, run) in contenders) device.Check(name, run);
        return Time("Where on 64M integers, of which half pass", contenders, () => { });
    }

    static int Fetch(IntPtr address)
    {
        int number;
        Measure.Require(cuda.Memcpy((IntPtr)(&number), address, sizeof(int), cudaMemcpyKind.cudaMemcpyDeviceToHost));
        return number;
    }

    static (string, string)[] Time(string work, (string Name, Action Run)[] contenders, Action prepare)
    {
        Measure.WarmUp(contenders[^1].Run);
        double[] times = Measure.Medians(contenders, contender =>
        {
            prepare();
            Wait();
            return Measure.OnHost(contender.Run);
        });
        return [.. contenders.Zip(times, (contender, time) => ($"{contender.Name}, {work}", $"{time:F3} ms"))];
    }

    static Action Cub(HybRunner runner, string function, int count, DeviceData device) =>
        Handwritten.Rivals.Bind(function, count, device.Addresses, runner.Stream);

    static ResidentArrayGeneric<int> Resident(DeviceData device, int index) =>
        (ResidentArrayGeneric<int>)device.ResidentArrays[index];

    static void Wait() => Measure.Require(cuda.DeviceSynchronize());
}
