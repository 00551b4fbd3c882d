using System;

namespace Hybridizer.KernelLibrary;

/// <summary>The transcoder calls these with the host's table of answers, and the number that a Type is.</summary>
static class Types
{
    internal static T Read<T>(T[]? table, long number) =>
        (table ?? throw new NotSupportedException("Only a .NET host can describe this type."))[number];

    // A host without .NET has no hash codes to agree with.
    internal static int ReadHash(int[]? table, long number) => table is null ? (int)number : table[number];
}

/// <summary>Lets a Type, which is T, be an object.</summary>
sealed class TypeBox<T>
{
    internal required T Value;

    public override bool Equals(object? other) => Boxes.AreSame(this, other);
    public override int GetHashCode() => Value!.GetHashCode();
    public override string? ToString() => Value!.ToString();
}
