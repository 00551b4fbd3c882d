// The parts of Hybridizer.Runtime.CUDAImports that have a form of their own in kernels.
namespace Hybridizer.KernelLibrary;

[Replaces("Hybridizer.Runtime.CUDAImports.Warp")]
static class Warps
{
    const Effects Together = Effects.Thread | Effects.Index | Effects.Barrier | Effects.Ordered;
    const Effects Waits = Together | Effects.Faults;
    const Effects Fence = Waits | Effects.Reads | Effects.Writes;

    [Native("hyb::sync_warp", Fence)] public static extern void Sync(uint mask);
    [Native("hyb::shuffle", Waits)] public static extern T Shuffle<T>(uint mask, T value, uint lane);
    [Native("hyb::ballot", Waits)] public static extern uint Ballot(uint mask, bool vote);
    [Native("hyb::active_lanes", Together)] public static extern uint ActiveLanes();
    [Native("hyb::sync_grid", Fence)] public static extern void SyncGrid();
}

[Replaces("Hybridizer.Runtime.CUDAImports.HalfBits")]
static class HalfBits
{
    [Native("hyb::half_to_float")] public static extern float ToSingle(ushort bits);
    [Native("hyb::half_from_float")] public static extern ushort FromSingle(float value);
    [Native("hyb::half2_add")] public static extern uint AddPairs(uint a, uint b);
    [Native("hyb::half2_subtract")] public static extern uint SubtractPairs(uint a, uint b);
    [Native("hyb::half2_multiply")] public static extern uint MultiplyPairs(uint a, uint b);
}

[Replaces("Hybridizer.Runtime.CUDAImports.CUDAIntrinsics")]
static class FloatingAtomics
{
    const Effects Both = Effects.Reads | Effects.Writes;

    [Native("hyb::atomic_add_floating", Both)] public static extern float AtomicAdd(ref float value, float delta);
    [Native("hyb::atomic_add_floating", Both)] public static extern double AtomicAdd(ref double value, double delta);
}

[Replaces("Hybridizer.Runtime.CUDAImports.HybMath")]
static class ErrorFunctions
{
    [Native("hyb::inverse_erfc")] public static extern float InvErfC(float value);
    [Native("hyb::inverse_erfc")] public static extern double InvErfC(double value);
}
