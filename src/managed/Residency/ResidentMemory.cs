using System;
using System.Runtime.InteropServices;
namespace Hybridizer.Runtime.CUDAImports;
internal sealed unsafe class ResidentMemory(Type element, long count, long bytes)
{
    public readonly Type Element = element; public readonly long Count = count;
    public IntPtr HostPointer = (IntPtr)NativeMemory.AllocZeroed((nuint)bytes);
    public IntPtr DevicePointer { get; set; }
    public ResidentArrayStatus Status { get; set; }
    public void* ForReading() => (void*)HostPointer;
    public void* ForWriting() => (void*)HostPointer;
    public void RefreshHost() { }
    public void RefreshDevice() { }
    public void Dispose() { }
}
