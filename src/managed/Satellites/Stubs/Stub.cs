using System;
using System.IO;
using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A static method for what only IL can say, such as the address of a field or a signature that is not known ahead. It
/// is written as a small assembly and loaded from memory, since a program may have Reflection.Emit switched off.
/// </summary>
internal sealed class Stub : IIlWriter
{
    readonly StubImage image = new();
    readonly Blob il = new(), locals = new();
    readonly StubReferences references;
    int localCount, tryStart, finallyStart, finallyEnd;

    internal Stub() => references = new StubReferences(image);

    /// <summary>A type that is passed in the same way, and that is .NET's own unless it is a struct.</summary>
    internal static Type Erase(Type type) => type switch
    {
        { IsByRef: true } => typeof(byte).MakeByRefType(),
        { IsPointer: true } or { IsFunctionPointer: true } => typeof(nint),
        _ => type.IsValueType ? type : typeof(object),
    };

    public void Emit(OpCode code)
    {
        if (code.Size == 2) il.Write((byte)(code.Value >> 8));
        il.Write((byte)code.Value);
    }

    public void Emit(OpCode code, int operand)
    {
        Emit(code);
        if (code.OperandType == OperandType.InlineVar) il.Write16(operand);
        else il.Write32(operand);
    }

    public void Emit(OpCode code, MemberInfo member) => Emit(code, references.TokenOf(member));

    public int DeclareLocal(Type type, bool isPinned = false)
    {
        if (isPinned) locals.Write((byte)SignatureTypeCode.Pinned);
        references.Write(locals, type);
        return localCount++;
    }

    public void BeginTry() => tryStart = il.Length;

    public void BeginFinally()
    {
        Emit(OpCodes.Leave, 0);
        finallyStart = il.Length;
    }

    public void EndFinally()
    {
        Emit(OpCodes.Endfinally);
        finallyEnd = il.Length;
        // Only now is it known how far `leave` jumps.
        il.Seek(finallyStart - sizeof(int), SeekOrigin.Begin);
        il.Write32(finallyEnd - finallyStart);
        il.Seek(0, SeekOrigin.End);
    }

    /// <summary>Ends the method with a return, and loads it. The columns are those of ECMA-335 II.22.</summary>
    internal MethodInfo Load(string name, Type result, params Type[] parameters)
    {
        Emit(OpCodes.Ret);
        var signature = new Blob();
        references.WriteMethod(signature, (byte)SignatureCallingConvention.Default, result, parameters);
        Blob row = image.AddRow(MetadataTable.MethodDef, out int method);
        row.Write32(StubImage.BodyAddress);
        row.Write16((int)MethodImplAttributes.AggressiveOptimization,
            (int)(MethodAttributes.Public | MethodAttributes.Static));
        row.Write32(image.Add(name), image.Add(signature));
        row.Write16(1); // its first parameter, if it named any

        row = image.AddRow(MetadataTable.TypeDef, out _);
        row.Write32(0, image.Add("<Module>"), 0);
        row.Write16(0, 1, 1); // no base; its first field and method

        int assemblyName = image.Add(StubContext.NewName());
        row = image.AddRow(MetadataTable.Module, out _);
        row.Write16(0);
        row.Write32(assemblyName, 1, 0, 0);
        image.AddRow(MetadataTable.Assembly, out int assembly).Write32(0, 0, 0, 0, 0, assemblyName, 0);
        references.IgnoreAccessChecks(assembly);
        return (MethodInfo)StubContext.Load(image.ToFile(WriteBody()), references.Assemblies).ResolveMethod(method)!;
    }

    // II.25.4, in the fat format.
    Blob WriteBody()
    {
        const int FatHeaderWithZeroedLocals = 0x3013, HasSections = 0x8, MaxStack = 1 << 12;
        const int OneFatClause = 0x41 | 28 << 8;
        Blob body = new(), signature = new();
        signature.Write((byte)SignatureKind.LocalVariables);
        signature.WriteCompressed(localCount);
        signature.Write(locals);
        image.AddRow(MetadataTable.StandAloneSig, out int localsToken).Write32(image.Add(signature));

        body.Write16(FatHeaderWithZeroedLocals | (finallyEnd > 0 ? HasSections : 0), MaxStack);
        body.Write32(il.Length, localsToken);
        body.Write(il);
        if (finallyEnd == 0) return body;
        body.Align(4);
        body.Write32(OneFatClause, (int)ExceptionHandlingClauseOptions.Finally, tryStart, finallyStart - tryStart,
            finallyStart, finallyEnd - finallyStart, 0);
        return body;
    }
}
