// A table's key class may have portable hash codes while a subclass of it does not.
// says: it needs the host's hash code
public class Key
{
    public override int GetHashCode() => 1;
}

public sealed class UniqueKey : Key
{
    public override int GetHashCode() => System.Runtime.CompilerServices.RuntimeHelpers.GetHashCode(this); // warning HYB0112
}

public static class Kernels
{
    [EntryPoint]
    public static void Find(HashSet<Key> keys, Key key, bool[] found) => found[0] = keys.Contains(key);
}
