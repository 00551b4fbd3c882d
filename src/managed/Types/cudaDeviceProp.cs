using System;
using System.Text;

// The fields are those of CUDA's struct, whose manual explains each.
#pragma warning disable CS1591, CS0649

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What a device is and what it can do.</summary>
public struct cudaDeviceProp
{
    /// <summary>256 characters, padded with NUL.</summary>
    public char[] name;
    public size_t totalGlobalMem;
    public int major;
    public int minor;
    public int multiProcessorCount;
    public int warpSize;
    public int maxThreadsPerBlock;
    public int maxThreadsPerMultiProcessor;
    public int[] maxThreadsDim;
    public int[] maxGridSize;
    public size_t sharedMemPerBlock;
    public size_t sharedMemPerBlockOptin;
    public size_t sharedMemPerMultiprocessor;
    public size_t totalConstMem;
    public int regsPerBlock;
    public int regsPerMultiprocessor;
    public int clockRate;
    public int memoryClockRate;
    public int memoryBusWidth;
    public int l2CacheSize;
    public int asyncEngineCount;
    public int concurrentKernels;
    public int cooperativeLaunch;
    public int integrated;
    public int unifiedAddressing;
    public int managedMemory;
    public int canMapHostMemory;
    public int ECCEnabled;
    public int pciBusID;
    public int pciDeviceID;
}

/// <summary>Mirrors the struct of that name in runtime.h.</summary>
internal unsafe struct HybDeviceProperties
{
    const int NameLength = 256;

    fixed byte name[NameLength];
    readonly long totalGlobalMem;
    readonly int major;
    readonly int minor;
    readonly int multiProcessorCount;
    readonly int warpSize;
    readonly int maxThreadsPerBlock;
    readonly int maxThreadsPerMultiProcessor;
    readonly dim3 maxThreadsDim;
    readonly dim3 maxGridSize;
    readonly int sharedMemPerBlock;
    readonly int sharedMemPerBlockOptin;
    readonly int sharedMemPerMultiprocessor;
    readonly int totalConstMem;
    readonly int regsPerBlock;
    readonly int regsPerMultiprocessor;
    readonly int clockRate;
    readonly int memoryClockRate;
    readonly int memoryBusWidth;
    readonly int l2CacheSize;
    readonly int asyncEngineCount;
    readonly int concurrentKernels;
    readonly int cooperativeLaunch;
    readonly int integrated;
    readonly int unifiedAddressing;
    readonly int managedMemory;
    readonly int canMapHostMemory;
    readonly int ECCEnabled;
    readonly int pciBusID;
    readonly int pciDeviceID;

    internal cudaDeviceProp ToPublic()
    {
        var characters = new char[NameLength];
        fixed (byte* bytes = name) Encoding.UTF8.GetChars(new ReadOnlySpan<byte>(bytes, NameLength), characters);
        return new cudaDeviceProp
        {
            name = characters,
            totalGlobalMem = totalGlobalMem,
            major = major,
            minor = minor,
            multiProcessorCount = multiProcessorCount,
            warpSize = warpSize,
            maxThreadsPerBlock = maxThreadsPerBlock,
            maxThreadsPerMultiProcessor = maxThreadsPerMultiProcessor,
            maxThreadsDim = [maxThreadsDim.x, maxThreadsDim.y, maxThreadsDim.z],
            maxGridSize = [maxGridSize.x, maxGridSize.y, maxGridSize.z],
            sharedMemPerBlock = sharedMemPerBlock,
            sharedMemPerBlockOptin = sharedMemPerBlockOptin,
            sharedMemPerMultiprocessor = sharedMemPerMultiprocessor,
            totalConstMem = totalConstMem,
            regsPerBlock = regsPerBlock,
            regsPerMultiprocessor = regsPerMultiprocessor,
            clockRate = clockRate,
            memoryClockRate = memoryClockRate,
            memoryBusWidth = memoryBusWidth,
            l2CacheSize = l2CacheSize,
            asyncEngineCount = asyncEngineCount,
            concurrentKernels = concurrentKernels,
            cooperativeLaunch = cooperativeLaunch,
            integrated = integrated,
            unifiedAddressing = unifiedAddressing,
            managedMemory = managedMemory,
            canMapHostMemory = canMapHostMemory,
            ECCEnabled = ECCEnabled,
            pciBusID = pciBusID,
            pciDeviceID = pciDeviceID,
        };
    }
}
