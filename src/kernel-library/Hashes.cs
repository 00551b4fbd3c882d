namespace Hybridizer.KernelLibrary;

/// <summary>
/// Hash codes that the .NET runtime makes up, for objects and for structs without a GetHashCode. A kernel's differ from
/// the host's, so the transcoder turns <see cref="Private"/> into a fault if the host may pass a table keyed by them.
/// </summary>
[Replaces("System.Runtime.CompilerServices.RuntimeHelpers")]
static class Hashes
{
    [Native("private_hash")] internal static extern int Private(long bits);

    // An array gets a new box each time that it becomes an object, so the box's address says nothing.
    public static int GetHashCode(object? value) =>
        value is ArrayBox ? throw ArrayBox.Unhashable() : Private(Identities.Hash(value));
}
