using System;
using System.Collections.Generic;
using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Gives from reflection what the transcoder's types/fingerprint.h gives from an assembly's file.</summary>
internal sealed class Fingerprint
{
    const TypeAttributes TellingFlags =
        TypeAttributes.LayoutMask | TypeAttributes.Sealed | TypeAttributes.BeforeFieldInit;

    const int DefaultPacking = 8;

    readonly MethodCode code;
    readonly CoverageProbes? probes;
    readonly IList<ExceptionHandlingClause> clauses;
    readonly StringBuilder text = new();
    readonly List<int> order = [];
    readonly Dictionary<int, int> numbers = [], localNumbers = [];

    Fingerprint(MethodCode code, CoverageProbes? probes) =>
        (this.code, this.probes, clauses) = (code, probes, code.Body.ExceptionHandlingClauses);

    /// <param name="code">Of a method's definition.</param>
    /// <param name="probes">What to pass over as if it were not there, if anything.</param>
    internal static ulong Of(MethodCode code, CoverageProbes? probes) => new Fingerprint(code, probes).Compute();

    internal static ulong Of(Type definition)
    {
        var text = new StringBuilder();
        text.Append((int)(definition.Attributes & TellingFlags)).Append(' ');
        if (definition.BaseType is { } baseType) text.Append(Spelling.Of(baseType));
        if (!definition.IsValueType) return Checksum.Of(text);

        StructLayoutAttribute layout = definition.StructLayoutAttribute!;
        text.Append($" {layout.Size} {(layout.Pack == 0 ? DefaultPacking : layout.Pack)}");
        FieldInfo[] fields = definition.GetFields(Spelling.Declared & ~BindingFlags.Static);
        // Reflection may give them in the order in which they were asked for.
        Array.Sort(fields, (first, second) => first.MetadataToken - second.MetadataToken);
        foreach (FieldInfo field in fields)
        {
            int offset = field.GetCustomAttribute<FieldOffsetAttribute>()?.Value ?? 0;
            text.Append($"\n{field.Name} {Spelling.Of(field.FieldType)} {offset}");
        }
        return Checksum.Of(text);
    }

    ulong Compute()
    {
        AddSuccessor(0);
        foreach (ExceptionHandlingClause clause in clauses)
        {
            text.Append(" handler").Append((int)clause.Flags);
            AddSuccessor(clause.HandlerOffset);
        }
        for (int index = 0; index < order.Count; index++) AddInstruction(order[index]);
        return Checksum.Of(text);
    }

    void AddInstruction(int offset)
    {
        IlInstruction instruction = code.At(offset);
        text.Append('\n').Append(instruction.Mnemonic);
        AddOperand(instruction);
        foreach (int target in instruction.Targets) AddSuccessor(target);
        if (instruction.FallsThrough) AddSuccessor(instruction.Next);
        for (int index = 0; index < clauses.Count; index++)
        {
            if ((uint)(offset - clauses[index].TryOffset) < clauses[index].TryLength) text.Append(" try").Append(index);
        }
    }

    void AddSuccessor(int offset)
    {
        int number = 0;
        for (int steps = 0; number == 0 && steps < code.Size; steps++)
        {
            if (PassOver(offset) is { } next)
            {
                offset = next;
            }
            else if (!numbers.TryGetValue(offset, out number))
            {
                order.Add(offset);
                number = numbers[offset] = order.Count;
            }
        }
        text.Append(" >").Append(number);
    }

    /// <summary>Where the code goes on, if what is at this offset computes nothing.</summary>
    int? PassOver(int offset)
    {
        IlInstruction instruction = code.At(offset);
        return instruction.Mnemonic switch
        {
            "nop" or "break" or "tail." => instruction.Next,
            "br" => instruction.Targets[0],
            _ => probes?.FindEnd(code, offset),
        };
    }

    void AddOperand(IlInstruction instruction)
    {
        switch (instruction.Mnemonic)
        {
            case "ldarg" or "ldarga" or "starg" or "ldc.i4" or "ldc.i8" or "ldc.r4" or "ldc.r8":
                text.Append(CultureInfo.InvariantCulture, $" {instruction.Operand}");
                break;
            case "ldloc" or "ldloca" or "stloc":
                AddLocal((int)instruction.Operand);
                break;
            case "ldstr":
                AddBytes(MemoryMarshal.AsBytes(code.StringOf(instruction).AsSpan()));
                break;
            default:
                if (instruction.HasMember) AddMember(code.MemberOf(instruction));
                break;
        }
    }

    void AddLocal(int index)
    {
        if (localNumbers.TryAdd(index, localNumbers.Count + 1))
            text.Append(' ').Append(Spelling.Of(code.Body.LocalVariables[index].LocalType));
        text.Append(' ').Append(localNumbers[index]);
    }

    void AddMember(MemberInfo member)
    {
        text.Append(' ').Append(Spelling.Operand(member));
        if (member is not FieldInfo field || !field.Attributes.HasFlag(FieldAttributes.HasFieldRVA)) return;
        byte[] data = new byte[SizeOfData(field.FieldType)];
        RuntimeHelpers.InitializeArray(data, field.FieldHandle);
        AddBytes(data);
    }

    static int SizeOfData(Type type) => type.IsPrimitive ? Marshal.SizeOf(type) : type.StructLayoutAttribute!.Size;

    void AddBytes(ReadOnlySpan<byte> bytes) => text.Append(' ').Append(Checksum.Of(bytes));
}
