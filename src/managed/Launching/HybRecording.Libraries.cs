using System;
using static Hybridizer.Runtime.CUDAImports.NativeLibraries;

namespace Hybridizer.Runtime.CUDAImports;

// Calls of cuBLAS and cuFFT, which a replay makes again between its graphs.
public sealed unsafe partial class HybRecording
{
    internal void Add(HybRunner caller, HybLibraryCall call, params IResidentOwner?[] arrays)
    {
        RequireOwn(caller, "MatMul or Fft");
        foreach (IResidentOwner? array in arrays)
        {
            if (array is not null) residents.Add(array.Memory);
        }
        if (HasPostponed) postponed.Add(new Postponed(null, call));
        else Append(call);
    }

    void Append(HybLibraryCall call) => NativeRuntime.Check(hyb_recording_add_library_call(native, &call));

    void Run(HybLibraryCall call)
    {
        NativeRuntime.Check(hyb_library_run(&call, runner.Settings.Stream, null));
        Faults.ThrowIfDeferred();
    }
}
