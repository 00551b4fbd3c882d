// Usage: Retarget LIBRARY COPY [NETSTANDARD]
// Makes the assembly that .NET Standard projects compile against: the library, with each of its references renamed to
// netstandard 2.0. Programs still load the real one. Methods that take a type which NETSTANDARD lacks become private,
// since the compiler would refuse their overloads too.
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

byte[] bytes = File.ReadAllBytes(args[0]);
using var image = new PEReader(new MemoryStream([.. bytes]));
MetadataReader reader = image.GetMetadataReader();
Span<byte> metadata = bytes.AsSpan(image.PEHeaders.MetadataStartOffset);

// No heap can grow, so the new name takes the place of the module's, which a compiler does not need.
int name = MetadataTokens.GetHeapOffset(reader.GetModuleDefinition().Name);
"netstandard\0"u8.CopyTo(metadata[(reader.GetHeapMetadataOffset(HeapIndex.String) + name)..]);
int nameSize = reader.GetHeapSize(HeapIndex.String) > ushort.MaxValue ? 4 : 2;
int blobSize = reader.GetHeapSize(HeapIndex.Blob) > ushort.MaxValue ? 4 : 2;

// A row is four 16-bit numbers, 32 bits of flags, the key's token and the name (ECMA-335 II.22.5).
Span<byte> row = metadata[reader.GetTableMetadataOffset(TableIndex.AssemblyRef)..];
foreach (AssemblyReferenceHandle reference in reader.AssemblyReferences)
{
    int token = MetadataTokens.GetHeapOffset(reader.GetAssemblyReference(reference).PublicKeyOrToken);
    Convert.FromHexString("CC7B13FFCD2DDD51").CopyTo(metadata[(reader.GetHeapMetadataOffset(HeapIndex.Blob) + token + 1)..]);
    BinaryPrimitives.WriteInt64LittleEndian(row, 2);
    BitConverter.GetBytes(name).AsSpan(0, nameSize).CopyTo(row[(12 + blobSize)..]);
    row = row[reader.GetTableRowSize(TableIndex.AssemblyRef)..];
}

if (args.Length > 2)
{
    using var standard = new PEReader(File.OpenRead(args[2]));
    var finder = new MissingTypeFinder(standard.GetMetadataReader());
    // A row is a 32-bit address, 16 bits of implementation flags, and the flags (ECMA-335 II.22.26).
    row = metadata[reader.GetTableMetadataOffset(TableIndex.MethodDef)..];
    foreach (MethodDefinition method in reader.MethodDefinitions.Select(reader.GetMethodDefinition))
    {
        bool isVirtual = method.Attributes.HasFlag(MethodAttributes.Virtual);
        if (!isVirtual && method.DecodeSignature(finder, 0).ParameterTypes.Contains(true))
            row[6] = (byte)(method.Attributes & ~MethodAttributes.MemberAccessMask | MethodAttributes.Private);
        row = row[reader.GetTableRowSize(TableIndex.MethodDef)..];
    }
}
File.WriteAllBytes(args[1], bytes);

/// <summary>Decodes a type to whether it names one that the reference assembly lacks.</summary>
sealed class MissingTypeFinder(MetadataReader standard) : ISignatureTypeProvider<bool, int>
{
    readonly HashSet<string> names =
        [.. standard.TypeDefinitions.Select(type => standard.GetString(standard.GetTypeDefinition(type).Name))];

    public bool GetTypeFromReference(MetadataReader reader, TypeReferenceHandle type, byte kind) =>
        !names.Contains(reader.GetString(reader.GetTypeReference(type).Name));

    public bool GetGenericInstantiation(bool type, ImmutableArray<bool> arguments) => type || arguments.Contains(true);
    public bool GetArrayType(bool element, ArrayShape shape) => element;
    public bool GetSZArrayType(bool element) => element;
    public bool GetByReferenceType(bool element) => element;
    public bool GetPointerType(bool element) => element;
    public bool GetPinnedType(bool element) => element;
    public bool GetModifiedType(bool modifier, bool type, bool isRequired) => type;
    public bool GetPrimitiveType(PrimitiveTypeCode code) => false;
    public bool GetFunctionPointerType(MethodSignature<bool> signature) => false;
    public bool GetGenericMethodParameter(int context, int index) => false;
    public bool GetGenericTypeParameter(int context, int index) => false;
    public bool GetTypeFromDefinition(MetadataReader reader, TypeDefinitionHandle type, byte kind) => false;
    public bool GetTypeFromSpecification(MetadataReader reader, int context, TypeSpecificationHandle type, byte kind) =>
        false;
}
