using System;
using System.Collections.Generic;
using System.Reflection;
using System.Reflection.Metadata;
using System.Runtime.CompilerServices;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Names loaded types and their members in a <see cref="Stub"/> (ECMA-335 II.22 and II.23.2).</summary>
internal sealed class StubReferences(StubImage image)
{
    // The types that a signature gives by a code alone, which is their index here.
    static readonly Type?[] ByCode =
    [
        null, typeof(void), typeof(bool), typeof(char), typeof(sbyte), typeof(byte), typeof(short), typeof(ushort),
        typeof(int), typeof(uint), typeof(long), typeof(ulong), typeof(float), typeof(double), typeof(string), null,
        null, null, null, null, null, null, typeof(TypedReference), null, typeof(nint), typeof(nuint), null, null,
        typeof(object),
    ];

    readonly Dictionary<object, int> tokens = [];

    internal List<Assembly> Assemblies { get; } = [];

    /// <summary>Of an assembly, a type, a field or a method.</summary>
    internal int TokenOf(object named)
    {
        if (tokens.TryGetValue(named, out int known)) return known;
        return tokens[named] = named switch
        {
            Assembly assembly => AddAssembly(assembly),
            Type type => type.IsTypeDefinition ? AddDefinedType(type) : AddConstructedType(type),
            MethodInfo { IsGenericMethod: true } method => AddGenericMethod(method),
            _ => AddMember((MemberInfo)named),
        };
    }

    /// <summary>Lets the stub use what is private in the assemblies that it names.</summary>
    internal void IgnoreAccessChecks(int stub)
    {
        const int AssemblyTag = 14, MemberRefTag = 3, Prolog = 1, NamedArguments = 0;
        int constructor = TokenOf(typeof(IgnoresAccessChecksToAttribute).GetConstructors()[0]);
        foreach (Assembly assembly in Assemblies)
        {
            var value = new Blob();
            value.Write16(Prolog);
            value.WriteCounted(Encoding.UTF8.GetBytes(new AssemblyName { Name = assembly.GetName().Name }.FullName));
            value.Write16(NamedArguments);
            Blob row = image.AddRow(MetadataTable.CustomAttribute, out _);
            row.Write16(StubImage.Coded(stub, AssemblyTag, 5), StubImage.Coded(constructor, MemberRefTag, 3));
            row.Write32(image.Add(value));
        }
    }

    internal void Write(Blob signature, Type type)
    {
        if (Array.IndexOf(ByCode, type) is > 0 and int code)
        {
            signature.Write((byte)code);
        }
        else if (type.IsFunctionPointer)
        {
            signature.Write((byte)SignatureTypeCode.FunctionPointer);
            WriteMethod(signature, (byte)(type.IsUnmanagedFunctionPointer ? SignatureCallingConvention.Unmanaged : 0),
                type.GetFunctionPointerReturnType(), type.GetFunctionPointerParameterTypes());
        }
        else if (type.HasElementType)
        {
            signature.Write((byte)(type.IsByRef ? SignatureTypeCode.ByReference
                : type.IsPointer ? SignatureTypeCode.Pointer
                : type.IsSZArray ? SignatureTypeCode.SZArray : SignatureTypeCode.Array));
            Write(signature, type.GetElementType()!);
            // With no sizes and no lower bounds.
            if (type.IsVariableBoundArray) signature.Write(new byte[] { (byte)type.GetArrayRank(), 0, 0 });
        }
        else if (type.IsConstructedGenericType)
        {
            signature.Write((byte)SignatureTypeCode.GenericTypeInstance);
            Write(signature, type.GetGenericTypeDefinition());
            WriteList(signature, type.GenericTypeArguments);
        }
        else
        {
            signature.Write((byte)(type.IsValueType ? SignatureTypeKind.ValueType : SignatureTypeKind.Class));
            WriteToken(signature, type);
        }
    }

    internal void WriteToken(Blob signature, Type type)
    {
        const int TypeRefTag = 1, TypeSpecTag = 2;
        signature.WriteCompressed(StubImage.Coded(TokenOf(type), type.IsTypeDefinition ? TypeRefTag : TypeSpecTag, 2));
    }

    internal void WriteMethod(Blob signature, byte convention, Type result, Type[] parameters)
    {
        signature.Write(convention);
        signature.WriteCompressed(parameters.Length);
        Write(signature, result);
        foreach (Type parameter in parameters) Write(signature, parameter);
    }

    void WriteList(Blob signature, Type[] types)
    {
        signature.WriteCompressed(types.Length);
        foreach (Type type in types) Write(signature, type);
    }

    int AddAssembly(Assembly assembly)
    {
        Blob row = image.AddRow(MetadataTable.AssemblyRef, out int token);
        string name = assembly.GetName().Name!;
        row.Write16(Assemblies.FindAll(each => LoadContexts.HasName(each, name)).Count, 0, 0, 0);
        row.Write32(0, 0, image.Add(name), 0, 0);
        Assemblies.Add(assembly);
        return token;
    }

    int AddDefinedType(Type type)
    {
        const int AssemblyRefTag = 2, TypeRefTag = 3;
        int scope = type.IsNested
            ? StubImage.Coded(TokenOf(type.DeclaringType!), TypeRefTag, 2)
            : StubImage.Coded(TokenOf(type.Assembly), AssemblyRefTag, 2);
        // Reflection puts a backslash before each character that means something in the name of a type.
        var name = new StringBuilder(type.Name);
        for (int at = 0; at < name.Length; at++)
        {
            if (name[at] == '\\') name.Remove(at, 1);
        }
        Blob row = image.AddRow(MetadataTable.TypeRef, out int token);
        row.Write16(scope);
        row.Write32(image.Add(name.ToString()), image.Add(type.IsNested ? "" : type.Namespace ?? ""));
        return token;
    }

    int AddConstructedType(Type type)
    {
        var signature = new Blob();
        Write(signature, type);
        image.AddRow(MetadataTable.TypeSpec, out int token).Write32(image.Add(signature));
        return token;
    }

    // The signature must be the declared one, with its type parameters and its modifiers such as `volatile`.
    int AddMember(MemberInfo member)
    {
        const int TypeRefTag = 1, TypeSpecTag = 4;
        Type owner = member.DeclaringType!;
        int parent = StubImage.Coded(TokenOf(owner), owner.IsTypeDefinition ? TypeRefTag : TypeSpecTag, 3);
        var signature = new Blob();
        new SignatureCopier(this, member, signature).CopyMember();
        Blob row = image.AddRow(MetadataTable.MemberRef, out int token);
        row.Write16(parent);
        row.Write32(image.Add(member.Name), image.Add(signature));
        return token;
    }

    int AddGenericMethod(MethodInfo method)
    {
        const int MemberRefTag = 1;
        int definition = StubImage.Coded(AddMember(method), MemberRefTag, 1);
        var signature = new Blob();
        signature.Write((byte)SignatureKind.MethodSpecification);
        WriteList(signature, method.GetGenericArguments());
        Blob row = image.AddRow(MetadataTable.MethodSpec, out int token);
        row.Write16(definition);
        row.Write32(image.Add(signature));
        return token;
    }
}
