using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// What C# sees of a failing driver, and of faults that come late. tests/runtime has every kind of call fail.
static unsafe partial class Stressed
{
    const string Driver = "libcuda.so.1";

    // As CudaDoubleFailure in tests/runtime/cuda-double/double.h.
    record struct Failure(long Calls, long First, long Last, uint Error);

    static readonly List<WeakReference> Passed = [];

    /// <summary>The address of its failure, or 0 if the driver is a real one.</summary>
    static nint DriverDouble =>
        NativeLibrary.TryGetExport(NativeLibrary.Load(Driver), "cuda_double_failure", out nint found) ? found : 0;

    static void RequireFault<TException>(Action action) where TException : Exception
    {
        try
        {
            action();
        }
        catch (TException error) when (error.Message.Contains("Stressed.cs("))
        {
            return;
        }
        Require(false, "a fault was lost");
    }

    static int[] Watched(params int[] values)
    {
        Passed.Add(new WeakReference(values));
        return values;
    }

    static void UseObjects(HybRunner runner)
    {
        int[] values = Watched(5);
        var settings = new Settings { Step = 1, Table = Watched(1) };
        runner.Bind(Advance)(values, settings);
        using (runner.KeepResident(values)) runner.Bind(Advance)(values, settings);
        Require(values[0] == 9, "a wrong result, and no error");
    }

    static void UseResidents(HybRunner runner)
    {
        using var resident = new IntResidentArray(1) { [0] = 5 };
        runner.Bind(IncreaseResident)(resident);
        using HybRecording recording = runner.Record(() => runner.Bind(IncreaseResident)(resident));
        recording.Replay();
        Require(resident[0] == 7, "a wrong result, and no error");
    }

    static void FaultOnAStream(HybRunner runner)
    {
        using var resident = new IntResidentArray(1);
        runner.Bind(IncreaseResident)(resident);
        runner.Bind(IncreaseResident)(null);
        RequireFault<NullReferenceException>(() => _ = resident[0]);
    }

    // False once the scenario has no such call.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool FailOneCall(Action<HybRunner> scenario, HybRunner runner, long call, ref int exceptions)
    {
        var failure = (Failure*)DriverDouble;
        *failure = new Failure(0, call, call, 999);
        try
        {
            scenario(runner);
        }
        catch (InvalidOperationException error) when (error.Message.Contains("(CUDA error 999)"))
        {
            exceptions++;
        }
        bool wasReached = failure->Calls >= call;
        failure->Last = 0;
        // The error may have come between a fault and its report.
        try
        {
            runner.CheckExceptions();
        }
        catch (NullReferenceException) when (scenario == FaultOnAStream)
        {
        }
        scenario(runner);
        return wasReached;
    }

    static void FailEachDriverCall(HybRunner runner)
    {
        Require(cuda.StreamCreate(out cudaStream_t stream) == 0, "there is no stream");
        foreach (var scenario in new Action<HybRunner>[] { UseObjects, UseResidents, FaultOnAStream })
        {
            runner.SetStream(scenario == FaultOnAStream ? stream : default);
            int calls = 0, exceptions = 0;
            while (FailOneCall(scenario, runner, calls + 1, ref exceptions)) calls++;
            Console.WriteLine($"{scenario.Method.Name}: {exceptions} of {calls} calls gave an exception");
            Require(exceptions > calls / 2, "too few failures were seen");
        }
        cuda.StreamDestroy(stream);
        GC.Collect();
        Require(!Passed.Exists(array => array.IsAlive), "a failed launch still holds or pins an argument");
    }
}
