using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.HostData;

/// <summary>What hyb's c_host/notes.h reads.</summary>
sealed unsafe class Notes(string documentationPath)
{
    readonly Documentation documentation = new(documentationPath);
    readonly Dictionary<string, string> notes = [];
    readonly HashSet<Type> described = [];

    internal void Add(Entry entry)
    {
        string subject = $"{entry.Listed->Symbol} {entry.Listed->Method.Signature}";
        Add($"refusal {subject}", entry.Refusal);
        Add($"comment {subject}", documentation.Of(entry.Method));
        for (int index = 0; index < entry.Listed->ParameterCount; index++)
            AddType(entry.Satellite, entry.Listed->Parameters[index].Type);
    }

    internal void Save(string path) =>
        File.WriteAllText(path, string.Concat(notes.Select(note => $"{note.Key}\0{note.Value.Replace('\0', ' ')}\0")));

    void Add(string key, string? text)
    {
        if (!string.IsNullOrEmpty(text)) notes.TryAdd(key, text);
    }

    void AddType(Satellite satellite, int id)
    {
        DeviceType listed = satellite.Types[id];
        if (listed.Kind is HybTypeKind.Array or HybTypeKind.Reference) AddType(satellite, listed.Element.Id);
        if (listed.Kind is not (HybTypeKind.Struct or HybTypeKind.Scalar) || !described.Add(listed.Type)) return;
        foreach (HybField field in listed.Fields) AddType(satellite, field.Type);
        (Type type, string name) = (listed.Type, satellite.Manifest->Types[id].Name.ToString());
        Add($"comment {name}", documentation.Of(type));
        foreach (MemberInfo member in Origins.IsUsers(type) ? type.GetMembers(Spelling.Declared) : [])
        {
            if (member is FieldInfo or PropertyInfo) Add($"comment {name} {member.Name}", documentation.Of(member));
        }
        if (!type.IsEnum) return;
        Add($"members {name}", string.Concat(type.GetFields(BindingFlags.Public | BindingFlags.Static)
            .Select(field => $"{field.Name} {AsSigned(field.GetRawConstantValue()!).ToString(CultureInfo.InvariantCulture)} ")));
    }

    // To C an enum is the signed integer of its size.
    static long AsSigned(object value) => value switch
    {
        byte number => (sbyte)number,
        ushort number => (short)number,
        uint number => (int)number,
        ulong number => (long)number,
        _ => Convert.ToInt64(value, CultureInfo.InvariantCulture),
    };
}
