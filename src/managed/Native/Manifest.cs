// Mirrors of the enums and values of manifest.h, of fault.h, and of the heap of launch.h and runtime.h, which explain
// every field. Native code fills them in. The manifest's records are in ManifestRecords.cs.
using System.Runtime.InteropServices;

#pragma warning disable CS0649

namespace Hybridizer.Runtime.CUDAImports;

internal enum HybTypeKind { Scalar, Struct, Class, String, Array, Delegate, Reference }

internal enum HybReturn { Never, Copy, Hashed, Text, Singleton }

[System.Flags]
internal enum HybAccess { Written = 8 }

internal enum HybFaultKind
{
    None, Index, Null, Divide, Overflow, Cast, ArrayType, Slice, Throw, SharedMemory, Heap, Stack, UnknownType,
    NeedsBlocks, GridSync, Hazard, Trap, StaticConstructor, Polling, Stopped,
}

/// <summary>A C string.</summary>
internal readonly struct Utf8
{
    readonly nint characters;

    internal bool IsNull => characters == 0;

    public override string ToString() => Marshal.PtrToStringUTF8(characters) ?? "";
}

internal struct HybArray
{
    internal long Data;
    internal int Length, Type;
}

internal struct HybDelegate
{
    internal long Target;
    internal int Method, Type;
}

[System.Flags]
internal enum HybTraits
{
    UsesAddresses = 1, CallsNative = 2, Cooperates = 4, LeavesObjects = 16, CanStop = 1024, PollsTokens = 2048,
}

internal partial struct HybType
{
    internal const int None = 0, Unknown = -1;
}

internal partial struct HybEntryPoint
{
    internal const int NeedsHeap = 4, NeedsOutput = 16;

    internal const int BlocksMode = 3;
}

internal unsafe struct HybFault
{
    internal HybFaultKind Kind;
    internal int Position;
    internal dim3 Block, Thread;
    internal fixed long Values[2];
}

internal unsafe struct HybHeapBlock
{
    internal HybHeapBlock* Next;
    internal long Size;
}

internal unsafe struct HybHeap
{
    internal HybHeapBlock* Blocks;
    internal long Start, Size;
    internal nint Pool, Loan;
}
