// What the primitives of Hybridizer.Runtime.CUDAImports need of hybridizer/primitives.h.
namespace Hybridizer.KernelLibrary;

[Replaces("Hybridizer.Runtime.CUDAImports.Extremes")]
static class Extremes
{
    [Native("atomic_minimum")] public static extern T Min<T>(ref T value, T other);
    [Native("atomic_maximum")] public static extern T Max<T>(ref T value, T other);
}

[Replaces("Hybridizer.Runtime.CUDAImports.WideAccess")]
static class WideAccesses
{
    [Native("load_wide")] public static extern T Load<T>(in T source);
    [Native("store_wide")] public static extern void Store<T>(ref T target, T value);
}

[Replaces("Hybridizer.Runtime.CUDAImports.RelaxedAccess")]
static class RelaxedAccesses
{
    [Native("load_relaxed")] public static extern T Load<T>(in T source);
    [Native("store_relaxed")] public static extern void Store<T>(ref T target, T value);
    [Native("pause")] public static extern void Pause(int power);
}
