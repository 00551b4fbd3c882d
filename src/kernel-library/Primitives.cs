// What the primitives of Hybridizer.Runtime.CUDAImports need of hybridizer/primitives.h.
namespace Hybridizer.KernelLibrary;

[Replaces("Hybridizer.Runtime.CUDAImports.Extremes")]
static class Extremes
{
    const Effects Both = Effects.Reads | Effects.Writes;

    [Native("hyb::atomic_minimum", Both)] public static extern T Min<T>(ref T value, T other);
    [Native("hyb::atomic_maximum", Both)] public static extern T Max<T>(ref T value, T other);
}

[Replaces("Hybridizer.Runtime.CUDAImports.WideAccess")]
static class WideAccesses
{
    [Native("hyb::load_wide", Effects.Reads)] public static extern T Load<T>(in T source);
    [Native("hyb::store_wide", Effects.Writes)] public static extern void Store<T>(ref T target, T value);
}
