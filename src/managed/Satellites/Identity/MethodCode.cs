using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Emit;

namespace Hybridizer.Runtime.CUDAImports;

/// <param name="Code">Its opcode.</param>
/// <param name="Mnemonic">That of its long form.</param>
/// <param name="Operand">A number, the bits of a float, a token or an offset; also where the opcode implies it.</param>
/// <param name="Targets">The offsets that it may branch to.</param>
/// <param name="Next">The offset after it.</param>
internal sealed record IlInstruction(OpCode Code, string Mnemonic, long Operand, int[] Targets, int Next)
{
    internal bool HasMember => Code.OperandType
        is OperandType.InlineField or OperandType.InlineMethod or OperandType.InlineTok or OperandType.InlineType;

    internal bool FallsThrough => Code != OpCodes.Jmp
        && Code.FlowControl is not (FlowControl.Branch or FlowControl.Return or FlowControl.Throw);
}

/// <summary>The IL that a method has in this process now, which is after any edit by Hot Reload.</summary>
internal sealed class MethodCode(MethodBase method, MethodBody body)
{
    const int Prefix = 0xFE;

    static readonly Dictionary<int, OpCode> Codes = ListCodes();

    readonly byte[] bytes = body.GetILAsByteArray()!;
    readonly Type[]? typeParameters = method.DeclaringType?.GetGenericArguments();
    readonly Type[]? methodParameters = method.IsGenericMethod ? method.GetGenericArguments() : null;

    internal MethodBody Body => body;

    internal int Size => bytes.Length;

    /// <summary>Null for a method without IL.</summary>
    internal static MethodCode? Of(MethodBase definition) =>
        definition.GetMethodBody() is { } body ? new MethodCode(definition, body) : null;

    internal MemberInfo MemberOf(IlInstruction instruction) =>
        method.Module.ResolveMember((int)instruction.Operand, typeParameters, methodParameters)!;

    internal string StringOf(IlInstruction instruction) => method.Module.ResolveString((int)instruction.Operand);

    internal List<IlInstruction> All()
    {
        var all = new List<IlInstruction>();
        for (int offset = 0; offset < Size; offset = all[^1].Next) all.Add(At(offset));
        return all;
    }

    internal IlInstruction At(int offset)
    {
        int value = bytes[offset++];
        OpCode code = Codes[value == Prefix ? (Prefix << 8) | bytes[offset++] : value];
        long operand = ReadOperand(code.OperandType, ref offset);
        int[] targets = [];
        if (code.OperandType is OperandType.InlineBrTarget or OperandType.ShortInlineBrTarget)
            targets = [offset + (int)operand];
        if (code == OpCodes.Switch)
        {
            targets = new int[operand];
            int end = offset + targets.Length * sizeof(int);
            for (int index = 0; index < targets.Length; index++)
                targets[index] = end + (int)ReadOperand(OperandType.InlineI, ref offset);
        }

        string mnemonic = code.Name!, suffix = mnemonic[(mnemonic.LastIndexOf('.') + 1)..];
        bool hasImpliedOperand = suffix is "m1" or [>= '0' and <= '8'];
        if (hasImpliedOperand) operand = suffix is "m1" ? -1 : suffix[0] - '0';
        if (hasImpliedOperand || suffix is "s") mnemonic = mnemonic[..^(suffix.Length + 1)];
        return new IlInstruction(code, mnemonic, operand, targets, offset);
    }

    long ReadOperand(OperandType type, ref int offset)
    {
        (long operand, int size) = type switch
        {
            OperandType.InlineNone => (0L, 0),
            OperandType.ShortInlineVar => (bytes[offset], 1),
            OperandType.ShortInlineI or OperandType.ShortInlineBrTarget => ((sbyte)bytes[offset], 1),
            OperandType.InlineVar => (BitConverter.ToUInt16(bytes, offset), 2),
            OperandType.InlineI8 or OperandType.InlineR => (BitConverter.ToInt64(bytes, offset), 8),
            _ => (BitConverter.ToInt32(bytes, offset), 4),
        };
        offset += size;
        return operand;
    }

    static Dictionary<int, OpCode> ListCodes()
    {
        var codes = new Dictionary<int, OpCode>();
        foreach (FieldInfo field in typeof(OpCodes).GetFields())
        {
            if (field.GetValue(null) is OpCode code) codes[(ushort)code.Value] = code;
        }
        return codes;
    }
}
