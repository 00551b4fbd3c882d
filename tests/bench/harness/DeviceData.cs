using Hybridizer.Runtime.CUDAImports;

/// <summary>A workload's arrays on the GPU. All contenders work on the same memory.</summary>
public sealed class DeviceData : IDisposable
{
    readonly Data[] data;
    readonly IResidentData[] arrays;
    readonly IResidentData?[] initial;

    public DeviceData(Data[] data)
    {
        this.data = data;
        arrays = Array.ConvertAll(data, array => array.NewResidentArray());
        initial = Array.ConvertAll(data, array => array.IsOutput ? array.NewResidentArray() : null);
        Addresses = Array.ConvertAll(arrays, array => array.DevicePointer);
        for (int i = 0; i < data.Length; i++)
            Copy((initial[i] ?? arrays[i]).DevicePointer, data[i].Address, i, cudaMemcpyKind.cudaMemcpyHostToDevice);
    }

    public object[] ResidentArrays => [.. arrays];

    public IntPtr[] Addresses { get; }

    /// <summary>Runs once from the initial values, and throws if the result is not the expected one.</summary>
    public void Check(string contender, Action launch)
    {
        int[] outputs = [.. Enumerable.Range(0, data.Length).Where(i => data[i].IsOutput)];
        foreach (int i in outputs)
            Copy(Addresses[i], initial[i]!.DevicePointer, i, cudaMemcpyKind.cudaMemcpyDeviceToDevice);
        Measure.Require(cuda.DeviceSynchronize());
        launch();
        Measure.Require(cuda.DeviceSynchronize());
        foreach (int i in outputs)
        {
            Copy(data[i].Address, Addresses[i], i, cudaMemcpyKind.cudaMemcpyDeviceToHost);
            data[i].Check(contender);
        }
    }

    public void Dispose()
    {
        foreach (IDisposable array in arrays.Concat(initial).OfType<IDisposable>()) array.Dispose();
    }

    void Copy(IntPtr to, IntPtr from, int index, cudaMemcpyKind kind) =>
        Measure.Require(cuda.Memcpy(to, from, data[index].Bytes, kind));
}
