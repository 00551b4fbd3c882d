using System;
using System.Reflection;
using System.Reflection.Emit;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Writes into a method of a <see cref="ProxyType"/>.</summary>
internal sealed class ProxyIlWriter(ILGenerator il) : IIlWriter
{
    public void Emit(OpCode code) => il.Emit(code);

    public void Emit(OpCode code, int operand)
    {
        if (code.OperandType == OperandType.InlineVar) il.Emit(code, (short)operand);
        else il.Emit(code, operand);
    }

    public void Emit(OpCode code, MemberInfo member)
    {
        if (member is ConstructorInfo constructor) il.Emit(code, constructor);
        else il.Emit(code, (MethodInfo)member);
    }

    public int DeclareLocal(Type type, bool isPinned) => il.DeclareLocal(type, isPinned).LocalIndex;

    public void BeginTry() => il.BeginExceptionBlock();

    public void BeginFinally() => il.BeginFinallyBlock();

    public void EndFinally() => il.EndExceptionBlock();
}
