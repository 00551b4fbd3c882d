using System.IO;
using System.Linq;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

// Usage: PROGRAM ASSEMBLY...   Writes what describe.c does, with .NET's reader and table of opcodes.
sealed class Oracle(TextWriter output, PEReader image)
{
    static readonly Dictionary<short, OpCode> Codes =
        typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)).ToDictionary(code => code.Value);

    // The operands that are part of an opcode, as in ldarg.1 and ldc.i4.m1.
    static readonly Dictionary<short, long> Implied = Codes.Values.ToDictionary(code => code.Value, code =>
        code == OpCodes.Ldc_I4_M1 ? -1L : code.Name is [.., '.', >= '0' and <= '8' and var digit] ? digit - '0' : 0);

    readonly MetadataReader reader = image.GetMetadataReader();

    static void Main(string[] paths)
    {
        using var output = new StreamWriter(Console.OpenStandardOutput(), bufferSize: 1 << 16);
        foreach (string path in paths)
        {
            output.WriteLine(path);
            using var image = new PEReader(File.OpenRead(path));
            var oracle = new Oracle(output, image);
            oracle.DescribeAssembly();
            string symbols = Path.ChangeExtension(path, "pdb");
            if (!File.Exists(symbols)) continue;
            using var pdb = MetadataReaderProvider.FromPortablePdbStream(File.OpenRead(symbols));
            oracle.DescribePdb(pdb.GetMetadataReader());
        }
    }

    static long Mix(long hash, long value) => hash * 1000003 + value + 1;

    static long HashOf(ReadOnlySpan<byte> bytes)
    {
        long hash = 0;
        foreach (byte each in bytes) hash = Mix(hash, each);
        return hash;
    }

    static object[] Range<T>(IEnumerable<T> handles, Func<T, EntityHandle> widen) =>
        [handles.Select(widen).FirstOrDefault(), handles.Count()];

    void Show(object value)
    {
        switch (value)
        {
            case object[] values: Array.ForEach(values, Show); break;
            case StringHandle name: output.Write($" {reader.GetString(name)}"); break;
            case BlobHandle blob: Show(HashOf(reader.GetBlobBytes(blob))); break;
            case EntityHandle row: Show(row.IsNil ? 0 : MetadataTokens.GetToken(row)); break;
            default: output.Write($" {Convert.ToInt64(value):x}"); break;
        }
    }

    void Table<T>(TableIndex table, Func<EntityHandle, T> read, Func<T, object[]> columns)
    {
        for (int row = 1; row <= reader.GetTableRowCount(table); row++)
        {
            EntityHandle handle = MetadataTokens.EntityHandle(table, row);
            Show(new object[] { handle, columns(read(handle)) });
            output.WriteLine();
        }
    }

    void DescribeAssembly()
    {
        output.WriteLine(reader.GetGuid(reader.GetModuleDefinition().Mvid));
        Table(TableIndex.TypeRef, row => reader.GetTypeReference((TypeReferenceHandle)row),
            type => [type.ResolutionScope, type.Name, type.Namespace]);
        Table(TableIndex.TypeDef, row => reader.GetTypeDefinition((TypeDefinitionHandle)row), Columns);
        Table(TableIndex.Field, row => reader.GetFieldDefinition((FieldDefinitionHandle)row), Columns);
        Table(TableIndex.MethodDef, row => reader.GetMethodDefinition((MethodDefinitionHandle)row), Columns);
        Table(TableIndex.Param, row => reader.GetParameter((ParameterHandle)row),
            parameter => [parameter.Attributes, parameter.SequenceNumber, parameter.Name]);
        Table(TableIndex.InterfaceImpl, row => reader.GetInterfaceImplementation((InterfaceImplementationHandle)row),
            implementation => [implementation.Interface]);
        Table(TableIndex.MemberRef, row => reader.GetMemberReference((MemberReferenceHandle)row),
            member => [member.Parent, member.Name, member.Signature]);
        Table(TableIndex.CustomAttribute, row => reader.GetCustomAttribute((CustomAttributeHandle)row),
            attribute => [attribute.Parent, attribute.Constructor, attribute.Value]);
        Table(TableIndex.StandAloneSig, row => reader.GetStandaloneSignature((StandaloneSignatureHandle)row),
            signature => [signature.Signature]);
        Table(TableIndex.MethodImpl, row => reader.GetMethodImplementation((MethodImplementationHandle)row),
            pair => [(EntityHandle)pair.Type, pair.MethodBody, pair.MethodDeclaration]);
        Table(TableIndex.TypeSpec, row => reader.GetTypeSpecification((TypeSpecificationHandle)row),
            type => [type.Signature]);
        Table(TableIndex.Assembly, _ => reader.GetAssemblyDefinition(), assembly => [assembly.Name]);
        Table(TableIndex.AssemblyRef, row => reader.GetAssemblyReference((AssemblyReferenceHandle)row),
            assembly => [assembly.Version.Major, assembly.Name]);
        Table(TableIndex.ExportedType, row => reader.GetExportedType((ExportedTypeHandle)row),
            type => [type.Name, type.Namespace, type.Implementation]);
        Table(TableIndex.GenericParam, row => reader.GetGenericParameter((GenericParameterHandle)row),
            parameter => [parameter.Attributes, parameter.Parent]);
        Table(TableIndex.MethodSpec, row => reader.GetMethodSpecification((MethodSpecificationHandle)row),
            method => [method.Method, method.Signature]);
    }

    static object[] Columns(TypeDefinition type) =>
    [
        type.Attributes, type.Name, type.Namespace, type.BaseType, Range(type.GetFields(), row => row),
        Range(type.GetMethods(), row => row), Range(type.GetCustomAttributes(), row => row),
        Range(type.GetGenericParameters(), row => row), Range(type.GetInterfaceImplementations(), row => row),
        Range(type.GetMethodImplementations(), row => row), (EntityHandle)type.GetDeclaringType(),
        type.GetLayout().PackingSize, type.GetLayout().Size,
    ];

    static object[] Columns(FieldDefinition field) =>
    [
        field.Attributes, field.Name, field.Signature, Range(field.GetCustomAttributes(), row => row),
        (EntityHandle)field.GetDeclaringType(), Math.Max(0, field.GetOffset()), field.GetRelativeVirtualAddress(),
    ];

    object[] Columns(MethodDefinition method) =>
    [
        method.RelativeVirtualAddress, method.ImplAttributes, method.Attributes, method.Name, method.Signature,
        Range(method.GetParameters(), row => row), Range(method.GetCustomAttributes(), row => row),
        Range(method.GetGenericParameters(), row => row), (EntityHandle)method.GetDeclaringType(),
        method.RelativeVirtualAddress == 0 ? [] : Columns(image.GetMethodBody(method.RelativeVirtualAddress)),
    ];

    object[] Columns(MethodBodyBlock body) =>
    [
        (EntityHandle)body.LocalSignature, HashOfCode(body.GetILReader()),
        .. body.ExceptionRegions.Select(clause =>
            new object[] { clause.Kind, clause.TryOffset, clause.TryOffset + clause.TryLength, clause.HandlerOffset }),
    ];

    long HashOfCode(BlobReader code)
    {
        long hash = 0;
        while (code.RemainingBytes > 0)
        {
            hash = Mix(hash, code.Offset);
            byte first = code.ReadByte();
            OpCode opcode = Codes[first == 0xFE ? (short)(first << 8 | code.ReadByte()) : first];
            long operand = ReadOperand(ref code, opcode);
            hash = Mix(hash, operand);
            if (opcode != OpCodes.Switch) continue;
            for (long end = code.Offset + 4 * operand; code.Offset < end;) hash = Mix(hash, end + code.ReadInt32());
        }
        return hash;
    }

    long ReadOperand(ref BlobReader code, OpCode opcode) => opcode.OperandType switch
    {
        OperandType.InlineNone => Implied[opcode.Value],
        OperandType.ShortInlineBrTarget => code.ReadSByte() + code.Offset,
        OperandType.InlineBrTarget => code.ReadInt32() + code.Offset,
        OperandType.ShortInlineI => code.ReadSByte(),
        OperandType.ShortInlineVar => code.ReadByte(),
        OperandType.InlineVar => code.ReadUInt16(),
        OperandType.InlineI or OperandType.ShortInlineR => code.ReadInt32(),
        OperandType.InlineI8 or OperandType.InlineR => code.ReadInt64(),
        OperandType.InlineString => HashOf(System.Runtime.InteropServices.MemoryMarshal.AsBytes(
            reader.GetUserString(MetadataTokens.UserStringHandle(code.ReadInt32() & 0xFFFFFF)).AsSpan())),
        _ => code.ReadUInt32(),
    };

    void DescribePdb(MetadataReader pdb)
    {
        foreach (MethodDefinitionHandle method in reader.MethodDefinitions)
        {
            int token = MetadataTokens.GetToken(method);
            foreach (SequencePoint point in pdb.GetMethodDebugInformation(method).GetSequencePoints())
            {
                string file = pdb.GetString(pdb.GetDocument(point.Document).Name);
                if (!point.IsHidden)
                    output.WriteLine($"{token:x}+{point.Offset} {file}({point.StartLine},{point.StartColumn})");
            }
            var names = new SortedDictionary<int, string>();
            foreach (LocalScopeHandle scope in pdb.GetLocalScopes(method))
            {
                foreach (var local in pdb.GetLocalScope(scope).GetLocalVariables().Select(pdb.GetLocalVariable))
                    names[local.Index] = pdb.GetString(local.Name);
            }
            foreach (var (index, name) in names) output.WriteLine($"{token:x} local {index} {name}");
        }
    }
}
