// The enumerators of the immutable collections take their stacks from a pool of the thread's. A kernel makes new ones.
namespace Hybridizer.KernelLibrary;

[Replaces("System.Collections.Immutable.AllocFreeConcurrentStack`1")]
static class EnumeratorPool<T>
{
    public static void TryAdd(T item) { }

    public static bool TryTake(out T item)
    {
        item = default!;
        return false;
    }
}

[Replaces("System.Collections.Immutable.SecureObjectPool")]
static class EnumeratorIds
{
    /// <summary>The id tells the users of one stack apart, and each stack has only one.</summary>
    public static int NewId() => 1;
}
