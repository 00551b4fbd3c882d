// A table's keys may have portable hash codes while its comparer asks for an object's.
// says: it needs the host's hash code
public sealed class ByOwner(object[] owners) : IEqualityComparer<int>
{
    public bool Equals(int first, int second) => owners[first] == owners[second];
    public int GetHashCode(int key) => System.Runtime.CompilerServices.RuntimeHelpers.GetHashCode(owners[key]); // warning HYB0112
}

public static class Kernels
{
    [EntryPoint]
    public static void Find(HashSet<int> keys, bool[] found) => found[0] = keys.Contains(1);
}
