using System;
using System.Reflection;
using System.Reflection.Emit;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Takes the IL of one method.</summary>
internal interface IIlWriter
{
    void Emit(OpCode code);

    /// <summary>With a constant, or the number of an argument or a local.</summary>
    void Emit(OpCode code, int operand);

    void Emit(OpCode code, MemberInfo member);

    /// <summary>Returns its number.</summary>
    int DeclareLocal(Type type, bool isPinned = false);

    /// <summary>A method may have one such block.</summary>
    void BeginTry();

    void BeginFinally();

    void EndFinally();
}
