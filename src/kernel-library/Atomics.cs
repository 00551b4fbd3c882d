namespace Hybridizer.KernelLibrary;

// .NET's own IL brings the other overloads back to these.
[Replaces("System.Threading.Interlocked")]
static class Atomics
{
    [Native("memory_fence")] public static extern void MemoryBarrier();
    [Native("atomic_add")] static extern T FetchAdd<T>(ref T location, T value);
    [Native("atomic_and")] static extern T FetchAnd<T>(ref T location, T value);
    [Native("atomic_or")] static extern T FetchOr<T>(ref T location, T value);
    [Native("atomic_exchange")] static extern T Swap<T>(ref T location, T value);

    [Native("atomic_compare_exchange")]
    static extern T SwapIf<T>(ref T location, T value, T expected);

    public static int Add(ref int location, int value) => FetchAdd(ref location, value) + value;
    public static int And(ref int location, int value) => FetchAnd(ref location, value);
    public static int Or(ref int location, int value) => FetchOr(ref location, value);
    public static long Add(ref long location, long value) => FetchAdd(ref location, value) + value;
    public static long And(ref long location, long value) => FetchAnd(ref location, value);
    public static long Or(ref long location, long value) => FetchOr(ref location, value);
    public static byte Exchange(ref byte location, byte value) => Swap(ref location, value);
    public static byte CompareExchange(ref byte location, byte value, byte old) => SwapIf(ref location, value, old);
    public static ushort Exchange(ref ushort location, ushort value) => Swap(ref location, value);
    public static ushort CompareExchange(ref ushort location, ushort value, ushort old) =>
        SwapIf(ref location, value, old);
    public static int Exchange(ref int location, int value) => Swap(ref location, value);
    public static int CompareExchange(ref int location, int value, int old) => SwapIf(ref location, value, old);
    public static long Exchange(ref long location, long value) => Swap(ref location, value);
    public static long CompareExchange(ref long location, long value, long old) => SwapIf(ref location, value, old);
    public static long Read(ref long location) => Primitive.LoadVolatile(ref location);
    public static ulong Read(ref ulong location) => Primitive.LoadVolatile(ref location);

    [Native("exchange_references")] static extern T SwapReferences<T>(ref T location, T value);
    [Native("compare_exchange_references")] static extern T SwapReferencesIf<T>(ref T location, T value, T expected);
    [Native("never")] internal static extern bool Never();

    // The analyses follow references only through loads and stores, so a pair that never runs stands beside each.
    internal static T ExchangeReferences<T>(ref T location, T value) =>
        Never() ? LoadAndStore(ref location, value) : SwapReferences(ref location, value);

    internal static T CompareExchangeReferences<T>(ref T location, T value, T expected) =>
        Never() ? LoadAndStore(ref location, value) : SwapReferencesIf(ref location, value, expected);

    static T LoadAndStore<T>(ref T location, T value)
    {
        T old = Primitive.LoadVolatile(ref location);
        Primitive.StoreVolatile(ref location, value);
        return old;
    }
}

[Replaces("System.Threading.Volatile")]
static class Volatiles
{
    public static T Read<T>(ref T location) => Primitive.LoadVolatile(ref location);
    public static void Write<T>(ref T location, T value) => Primitive.StoreVolatile(ref location, value);
}
