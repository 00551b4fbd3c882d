// The keys of a Hashtable may be of any class, so a kernel's own hash codes could miss them.
// says: it needs the host's hash code
public sealed class Node
{
    public override int GetHashCode() => base.GetHashCode(); // warning HYB0112
}

public static class Kernels
{
    [EntryPoint]
    public static void Find(System.Collections.Hashtable table, Node node, int[] results) =>
        results[0] = node.GetHashCode() % table.Count;
}
