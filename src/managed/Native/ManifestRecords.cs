// Generated from hybridizer/manifest_records.h, which explains every field, by the target refresh_manifest.
#pragma warning disable CS0649

namespace Hybridizer.Runtime.CUDAImports;

internal unsafe partial struct HybDigest
{
    internal ulong Size;
    internal ulong Checksum;
}

internal unsafe partial struct HybAssembly
{
    internal Utf8 Name;
    internal Utf8 Mvid;
    internal Utf8 Version;
    internal ulong Checksum;
    internal int NeedsSameBuild;
    internal int IsLibrary;
}

internal unsafe partial struct HybField
{
    internal Utf8 Name;
    internal int DeclaringType;
    internal int Type;
    internal int Offset;
    internal int Written;
}

internal unsafe partial struct HybType
{
    internal Utf8 Name;
    internal HybTypeKind Kind;
    internal int Size;
    internal int Element;
    internal int Rank;
    internal int FieldCount;
    internal HybField* Fields;
    internal HybReturn Returns;
    internal int OriginOffset;
    internal Utf8 Holder;
    internal Utf8 Property;
}

internal unsafe partial struct HybMethod
{
    internal Utf8 Name;
    internal Utf8 Signature;
    internal int DeclaringType;
    internal int TypeArgumentCount;
    internal int* TypeArguments;
    internal int SourceCount;
    internal int* Sources;
    internal int ChoosesOverride;
}

internal unsafe partial struct HybParameter
{
    internal Utf8 Name;
    internal int Type;
    internal int Offset;
    internal HybAccess Access;
    internal int PathCount;
    internal HybField* Path;
}

internal unsafe partial struct HybStaticUse
{
    internal int Field;
    internal HybAccess Access;
}

internal unsafe partial struct HybSizeStep
{
    internal int Operation;
    internal int Operand;
}

internal unsafe partial struct HybLoop
{
    internal int StepCount;
    internal HybSizeStep* Steps;
    internal int Width;
}

internal unsafe partial struct HybWrite
{
    internal Utf8 Root;
    internal Utf8 Field;
    internal int Element;
    internal int Position;
}

internal unsafe partial struct HybFormula
{
    internal short Operation;
    internal short Bits;
    internal int Left;
    internal int Right;
}

internal unsafe partial struct HybArrayAccess
{
    internal int Kind;
    internal int Parameter;
    internal int Place;
    internal int Offset;
    internal int Displacement;
    internal int Size;
    internal int Order;
    internal int ConditionCount;
    internal fixed short Conditions[12];
}

internal unsafe partial struct HybArrayAccesses
{
    internal int FormulaCount;
    internal HybFormula* Formulas;
    internal int Count;
    internal HybArrayAccess* Items;
}

internal unsafe partial struct HybEntryPoint
{
    internal Utf8 Name;
    internal Utf8 Symbol;
    internal HybMethod Method;
    internal int Mode;
    internal int Needs;
    internal int ArgumentsSize;
    internal int ParameterCount;
    internal HybParameter* Parameters;
    internal int StaticCount;
    internal HybStaticUse* Statics;
    internal int SharedStepCount;
    internal HybSizeStep* SharedSteps;
    internal HybLoop Loop;
    internal int Position;
    internal int WriteCount;
    internal HybWrite* Writes;
    internal HybTraits Traits;
    internal Utf8 GivenName;
    internal int BlockVariant;
    internal int JoinPosition;
    internal int HostTargetCount;
    internal int* HostTargets;
    internal Utf8 Slots;
    internal HybArrayAccesses Accesses;
    internal int PollCount;
    internal HybWrite* Polls;
    internal Utf8 Uses;
    internal int IsInline;
    internal int HasResult;
}

internal unsafe partial struct HybPosition
{
    internal Utf8 File;
    internal Utf8 Method;
    internal int Line;
    internal int Column;
}

internal unsafe partial struct HybException
{
    internal int Type;
    internal Utf8 Message;
    internal int Result;
    internal Utf8 Field;
    internal Utf8 Value;
}

internal unsafe partial struct HybTrace
{
    internal int Level;
    internal uint Mask;
    internal long Block;
    internal long FirstId;
    internal long LastId;
}

internal unsafe partial struct HybDefinition
{
    internal Utf8 Name;
    internal Utf8 Type;
    internal Utf8 Method;
    internal Utf8 Signature;
    internal ulong Fingerprint;
    internal int Assembly;
}

internal unsafe partial struct HybConstantArray
{
    internal int Field;
    internal int Offset;
    internal int Size;
}

internal unsafe partial struct HybManifest
{
    internal Utf8 Flavor;
    internal Utf8 Architectures;
    internal HybDigest Image;
    internal HybDigest CubLibrary;
    internal int AssemblyCount;
    internal HybAssembly* Assemblies;
    internal int TypeCount;
    internal HybType* Types;
    internal int EntryPointCount;
    internal HybEntryPoint* EntryPoints;
    internal int StaticsSize;
    internal int StaticCount;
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
    internal int ConstantArrayCount;
    internal HybConstantArray* ConstantArrays;
}
