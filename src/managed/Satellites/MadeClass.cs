using System;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>What it takes to rebuild the objects or boxes of one type that kernels make.</summary>
internal sealed unsafe class MadeClass
{
    internal readonly DeviceType Type;
    internal readonly HybReturn Way;

    /// <summary>Null unless it is rebuilt from its fields.</summary>
    internal readonly Layout? Contents;

    /// <summary>What a table may need once its keys are whole.</summary>
    internal readonly Action<object>? Rehash;

    /// <summary>The bytes to read, and among them the offset of the origin word, or 0: see HybType.</summary>
    internal readonly int Size, OriginOffset;

    readonly PropertyInfo? singleton;
    string? obstacle;

    internal MadeClass(TypeTable table, int id, HybType* listed)
    {
        Type = table[id];
        Way = listed->Kind is HybTypeKind.Struct or HybTypeKind.Scalar ? HybReturn.Copy : listed->Returns;
        if (Way == HybReturn.Singleton)
        {
            Type holder = listed->Holder.IsNull ? Type.Type : table.Resolve(listed->Holder.ToString());
            singleton = holder.GetProperty(listed->Property.ToString());
        }
        if (Way == HybReturn.Hashed) Rehash = Rehashing.For(Type.Type);
        if (Way != HybReturn.Copy && Rehash is null) return;

        Rehash ??= ThreadLocals.AdopterFor(Type.Type);
        Contents = Type.Contents;
        OriginOffset = listed->OriginOffset;
        Size = OriginOffset == 0 ? DeviceType.HeaderSize : OriginOffset + sizeof(long);
        foreach (Step step in Contents.Steps) Size = Math.Max(Size, step.Device + step.Size);
    }

    internal object Singleton => singleton!.GetValue(null)!;

    /// <summary>Of one that cannot come back.</summary>
    internal string Obstacle => obstacle ??=
        Way == HybReturn.Hashed
            ? $"the kernel made a {Type.Type} whose keys have hash codes that hold only in the kernel; give the " +
                "keys a GetHashCode of their own, or use a Dictionary or a HashSet"
        : Type.Type == typeof(void)
            ? "the kernel stored an object of a class that only kernels have, such as the enumerator of an array"
        : $"the kernel stored a {Type.Type} that cannot come back to the host";
}
