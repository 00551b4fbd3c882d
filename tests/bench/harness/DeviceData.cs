using Hybridizer.Runtime.CUDAImports;

/// <summary>A workload's arrays on the GPU. All contenders work on the same memory.</summary>
public sealed class DeviceData : IDisposable
{
    readonly Data[] data;
    readonly IResidentData[] arrays;
    readonly int[] outputs;
    readonly IntPtr[] initial;

    public DeviceData(Data[] data)
    {
        this.data = data;
        arrays = Array.ConvertAll(data, array => array.NewResidentArray());
        Addresses = Array.ConvertAll(arrays, array => array.DevicePointer);
        outputs = [.. Enumerable.Range(0, data.Length).Where(i => data[i].IsOutput)];
        initial = [.. Addresses];
        foreach (int i in outputs) Measure.Require(cuda.Malloc(out initial[i], data[i].Bytes));
        for (int i = 0; i < data.Length; i++)
            Copy(initial[i], data[i].Address, i, cudaMemcpyKind.cudaMemcpyHostToDevice);
    }

    public object[] ResidentArrays => [.. arrays];

    public IntPtr[] Addresses { get; }

    /// <summary>Gives some outputs their initial values, and waits.</summary>
    public void Reset(Func<Data, bool> isChosen)
    {
        foreach (int i in outputs.Where(i => isChosen(data[i])))
            Copy(Addresses[i], initial[i], i, cudaMemcpyKind.cudaMemcpyDeviceToDevice);
        Measure.Require(cuda.DeviceSynchronize());
    }

    /// <summary>Runs once from the initial values, and brings the result to the host's arrays.</summary>
    /// <param name="collect">Does the latter for a contender whose result is not in these arrays.</param>
    public void Run(Action launch, Action? collect = null)
    {
        Reset(_ => true);
        launch();
        Measure.Require(cuda.DeviceSynchronize());
        if (collect is not null) collect();
        else foreach (int i in outputs) Copy(data[i].Address, Addresses[i], i, cudaMemcpyKind.cudaMemcpyDeviceToHost);
    }

    /// <summary>Runs once, and throws unless the result has the right bits.</summary>
    public void Check(string contender, Action launch)
    {
        Run(launch);
        DataSets.Require(contender, data.Error(), 0);
    }

    public void Dispose()
    {
        foreach (IDisposable array in arrays.OfType<IDisposable>()) array.Dispose();
        foreach (int i in outputs) Measure.Require(cuda.Free(initial[i]));
    }

    void Copy(IntPtr to, IntPtr from, int index, cudaMemcpyKind kind) =>
        Measure.Require(cuda.Memcpy(to, from, data[index].Bytes, kind));
}
