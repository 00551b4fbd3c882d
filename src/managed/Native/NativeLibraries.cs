using System;
using System.Runtime.InteropServices;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

internal enum HybElement { Half, BFloat16, Float, Double, ComplexFloat, ComplexDouble }

internal enum HybLibraryOperation { Product, FftRows, Fft2D }

[Flags]
internal enum HybLibraryFlags { TransposeFirst = 1, TransposeSecond = 2, AllowTf32 = 4, Inverse = 8 }

internal unsafe struct HybMatrix
{
    internal HybResident* Resident;
    internal long Offset;
    internal HybElement Element;
    internal int Rows, Columns, RowStride;
}

internal struct HybLibraryCall
{
    internal HybLibraryOperation Operation;
    internal HybLibraryFlags Flags;
    internal HybMatrix First, Second, Result;
    internal double Alpha, Beta;
}

/// <summary>Mirrors libraries.h.</summary>
internal static unsafe class NativeLibraries
{
    [DllImport(Library)]
    internal static extern HybStatus hyb_library_run(HybLibraryCall* call, nint stream, int* isServed);

    [DllImport(Library)]
    internal static extern HybStatus hyb_library_prepare(HybLibraryCall* call, nint stream, int* isServed);

    [DllImport(Library)]
    internal static extern HybStatus hyb_recording_add_library_call(nint recording, HybLibraryCall* call);

    [DllImport(Library)]
    internal static extern void hyb_library_trim();
}
