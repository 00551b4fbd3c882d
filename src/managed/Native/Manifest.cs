// Mirrors of manifest.h, fault.h and the heap of launch.h and runtime.h, which explain every field.
// Native code fills them in.
using System.Runtime.InteropServices;

#pragma warning disable CS0649

namespace Hybridizer.Runtime.CUDAImports;

internal enum HybTypeKind { Scalar, Struct, Class, String, Array, Delegate, Reference }

internal enum HybReturn { Never, Copy, Hashed, Text, Builder, Singleton }

[System.Flags]
internal enum HybAccess { Written = 8 }

internal enum HybFaultKind
{
    None, Index, Null, Divide, Overflow, Cast, ArrayType, Throw, SharedMemory, Heap, Stack, UnknownType,
    NeedsBlocks, GridSync, Hazard, Trap, StaticConstructor, Polling,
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

internal struct HybField
{
    internal Utf8 Name;
    internal int DeclaringType, Type, Offset, Written;
}

internal unsafe struct HybType
{
    internal const int None = 0, Unknown = -1;

    internal Utf8 Name;
    internal HybTypeKind Kind;
    internal int Size, Element, Rank, FieldCount;
    internal HybField* Fields;
    internal HybReturn Returns;
    internal int OriginOffset;
    internal Utf8 Holder, Property;
}

internal unsafe struct HybMethod
{
    internal Utf8 Name, Signature;
    internal int DeclaringType, TypeArgumentCount;
    internal int* TypeArguments;
    internal int SourceCount;
    internal int* Sources;
    internal int ChoosesOverride;
}

internal struct HybParameter
{
    internal Utf8 Name;
    internal int Type, Offset;
    internal HybAccess Access;
}

internal struct HybStaticUse
{
    internal int Field;
    internal HybAccess Access;
}

[System.Flags]
internal enum HybTraits { UsesAddresses = 1, CallsNative = 2, Cooperates = 4, LeavesObjects = 16 }

internal struct HybWrite
{
    internal Utf8 Root, Field;
    internal int Element, Position;
}

internal unsafe struct HybEntryPoint
{
    internal const int NeedsHeap = 4, NeedsOutput = 16;

    internal const int BlocksMode = 3;

    internal Utf8 Name, Symbol;
    internal HybMethod Method;
    internal int Mode, Needs, ArgumentsSize, ParameterCount;
    internal HybParameter* Parameters;
    internal int StaticCount;
    internal HybStaticUse* Statics;
    internal int SharedStepCount;
    internal void* SharedSteps;
    internal int LoopStepCount;
    internal void* LoopSteps;
    internal int LoopWidth, LoopPadding;
    internal int Position, WriteCount;
    internal HybWrite* Writes;
    internal HybTraits Traits;
    internal Utf8 GivenName;
    internal int BlockVariant, JoinPosition;
    internal int HostTargetCount;
    internal int* HostTargets;
    internal Utf8 Slots;
    internal int FormulaCount;
    internal void* Formulas;
    internal int AccessCount;
    internal void* Accesses;
    internal int PollCount;
    internal HybWrite* Polls;
    internal Utf8 Uses;
}

internal struct HybPosition
{
    internal Utf8 File, Method;
    internal int Line, Column;
}

internal struct HybException
{
    internal int Type;
    internal Utf8 Message;
}

internal struct HybAssembly
{
    internal Utf8 Name, Mvid, Version;
    internal ulong Checksum;
    internal int NeedsSameBuild;
}

internal struct HybDefinition
{
    internal Utf8 Name, Type, Method, Signature;
    internal ulong Fingerprint;
    internal int Assembly;
}

internal struct HybTrace
{
    internal int Level;
    internal uint Mask;
    internal long Block, FirstId, LastId;
}

internal unsafe struct HybManifest
{
    internal int Version;
    internal Utf8 Flavor, Architectures;
    internal void* Image;
    internal int AssemblyCount, LibraryCount;
    internal HybAssembly* Assemblies;
    internal int TypeCount;
    internal HybType* Types;
    internal int EntryPointCount;
    internal HybEntryPoint* EntryPoints;
    internal int StaticsSize, StaticCount;
    internal HybField* Statics;
    internal int DelegateTargetCount;
    internal HybMethod* DelegateTargets;
    internal int PositionCount;
    internal HybPosition* Positions;
    internal int ExceptionCount;
    internal HybException* Exceptions;
    internal HybTrace Trace;
    internal int DefinitionCount;
    internal HybDefinition* Definitions;
    internal int StaticMemberCount;
    internal Utf8* StaticMembers;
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
