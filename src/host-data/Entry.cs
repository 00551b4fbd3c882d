using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.HostData;

/// <summary>An entry point whose parameters C can give.</summary>
sealed unsafe class Entry
{
    internal readonly Satellite Satellite;
    internal readonly int Index;

    /// <summary>The static fields that it uses, and whether it may write each or what that reaches.</summary>
    internal readonly Dictionary<FieldInfo, bool> Fields = [];

    /// <summary>Those whose initialisers it may come to.</summary>
    internal readonly List<Type> Classes = [];

    Entry(Satellite satellite, int index)
    {
        (Satellite, Index) = (satellite, index);
        foreach (HybStaticUse use in new ReadOnlySpan<HybStaticUse>(Listed->Statics, Listed->StaticCount))
        {
            HybField field = satellite.Manifest->Statics[use.Field];
            Type owner = satellite.Types[field.DeclaringType].Type;
            string name = field.Name.ToString();
            if (!Classes.Contains(owner)) Classes.Add(owner);
            NeedsValues |= name[0] != '.' || name.StartsWith(TypeAnswers.Prefix, StringComparison.Ordinal);
            if (name[0] != '.' && !KernelLiterals.Has(owner, name))
                Fields[satellite.Types.FindField(field, BindingFlags.Static)] = use.Access.HasFlag(HybAccess.Written);
        }
    }

    internal HybEntryPoint* Listed => Satellite.Manifest->EntryPoints + Index;

    internal MethodInfo Method => Satellite.Types.FindMethod(Listed->Method);

    internal bool NeedsValues { get; set; }

    /// <summary>Why C cannot launch it after all.</summary>
    internal string? Refusal { get; set; }

    internal string Line => Origins.LineOf(Method, 0);

    internal static Entry[] Read(string path, string indices)
    {
        NativeRuntime.Check(hyb_satellite_describe(path, out nint handle));
        Satellite satellite = Satellite.FromHandle(handle);
        return [.. indices.Split(',', StringSplitOptions.RemoveEmptyEntries)
            .Select(index => new Entry(satellite, int.Parse(index, CultureInfo.InvariantCulture)))];
    }

    [DllImport(NativeRuntime.Library)]
    static extern HybStatus hyb_satellite_describe([MarshalAs(UnmanagedType.LPUTF8Str)] string path, out nint handle);
}
