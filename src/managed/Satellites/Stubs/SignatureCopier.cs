using System.Reflection;
using System.Reflection.Metadata;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Copies a member's signature into a stub, where its types have other tokens (ECMA-335 II.23.2).</summary>
internal sealed class SignatureCopier(StubReferences references, MemberInfo member, Blob to)
{
    readonly byte[] from = member.Module.ResolveSignature(member.MetadataToken);
    int at;

    internal void CopyMember()
    {
        int header = CopyNumber();
        if ((header & (int)SignatureAttributes.Generic) != 0) CopyNumber();
        CopyTypes(header == (int)SignatureKind.Field ? 1 : 1 + CopyNumber());
    }

    void CopyTypes(int count)
    {
        for (int index = 0; index < count; index++) CopyType();
    }

    void CopyType()
    {
        switch (CopyNumber())
        {
            case (int)SignatureTypeKind.Class or (int)SignatureTypeKind.ValueType:
                CopyToken();
                break;
            case (int)SignatureTypeCode.RequiredModifier or (int)SignatureTypeCode.OptionalModifier:
                CopyToken();
                CopyType();
                break;
            case (int)SignatureTypeCode.Pointer or (int)SignatureTypeCode.ByReference or (int)SignatureTypeCode.SZArray:
                CopyType();
                break;
            case (int)SignatureTypeCode.GenericTypeParameter or (int)SignatureTypeCode.GenericMethodParameter:
                CopyNumber();
                break;
            case (int)SignatureTypeCode.GenericTypeInstance:
                CopyType();
                CopyTypes(CopyNumber());
                break;
            case (int)SignatureTypeCode.FunctionPointer:
                CopyMember();
                break;
            case (int)SignatureTypeCode.Array:
                CopyType();
                CopyNumber();
                for (int sizes = CopyNumber(); sizes > 0; sizes--) CopyNumber();
                for (int bounds = CopyNumber(); bounds > 0; bounds--) CopyNumber();
                break;
        }
    }

    int CopyNumber()
    {
        int start = at, value = ReadNumber();
        to.Write(from, start, at - start);
        return value;
    }

    int ReadNumber()
    {
        int first = from[at++], value = first < 0x80 ? first : first & 0x3F;
        for (int more = first < 0x80 ? 0 : first < 0xC0 ? 1 : 3; more > 0; more--) value = value << 8 | from[at++];
        return value;
    }

    void CopyToken()
    {
        int coded = ReadNumber();
        MetadataTable table = (coded & 3) switch
        {
            0 => MetadataTable.TypeDef,
            1 => MetadataTable.TypeRef,
            _ => MetadataTable.TypeSpec,
        };
        references.WriteToken(to, member.Module.ResolveType((int)table << 24 | coded >> 2));
    }
}
