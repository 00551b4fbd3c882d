// A table of the host cannot be searched with a kernel's own hash codes, even behind a subclass and an override.
// says: it needs the host's hash code
public sealed class Node
{
    public override int GetHashCode() => base.GetHashCode(); // warning HYB0112
}

public sealed class Ranks : Dictionary<Node, int>;

public static class Kernels
{
    [EntryPoint]
    public static void Find(Ranks ranks, Node node, int[] results) => results[0] = node.GetHashCode() % ranks.Count;
}
