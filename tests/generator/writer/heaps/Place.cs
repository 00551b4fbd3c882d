namespace Generator;

/// <summary>An expression for a variable, field or element that a kernel can read without a fault.</summary>
/// <param name="Text">The expression.</param>
/// <param name="Kind">Its type.</param>
/// <param name="IsWritable">No other iteration reaches it.</param>
/// <param name="IsOwn">No other iteration reaches what it refers to, and a store must keep that so.</param>
/// <param name="IsOpen">It is a local that is not null, and not an empty array.</param>
sealed record Place(string Text, Kind Kind, bool IsWritable, bool IsOwn, bool IsOpen = false)
{
    public override string ToString() => Text;
}
