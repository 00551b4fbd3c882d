// The parts of Hybridizer.Runtime.CUDAImports that have a form of their own in kernels.
namespace Hybridizer.KernelLibrary;

[Replaces("Hybridizer.Runtime.CUDAImports.Warp")]
static class Warps
{
    [Native("sync_warp")] public static extern void Sync(uint mask);
    [Native("shuffle")] public static extern T Shuffle<T>(uint mask, T value, uint lane);
    [Native("ballot")] public static extern uint Ballot(uint mask, bool vote);
    [Native("active_lanes")] public static extern uint ActiveLanes();
    [Native("sync_grid")] public static extern void SyncGrid();
}

[Replaces("Hybridizer.Runtime.CUDAImports.HalfBits")]
static class HalfBits
{
    [Native("half_to_float")] public static extern float ToSingle(ushort bits);
    [Native("half_from_float")] public static extern ushort FromSingle(float value);
    [Native("half2_add")] public static extern uint AddPairs(uint a, uint b);
    [Native("half2_subtract")] public static extern uint SubtractPairs(uint a, uint b);
    [Native("half2_multiply")] public static extern uint MultiplyPairs(uint a, uint b);
}

[Replaces("Hybridizer.Runtime.CUDAImports.CUDAIntrinsics")]
static class FloatingAtomics
{
    [Native("atomic_add_floating")] public static extern float AtomicAdd(ref float value, float delta);
    [Native("atomic_add_floating")] public static extern double AtomicAdd(ref double value, double delta);
}

[Replaces("Hybridizer.Runtime.CUDAImports.HybMath")]
static class ErrorFunctions
{
    [Native("inverse_erfc")] public static extern float InvErfC(float value);
    [Native("inverse_erfc")] public static extern double InvErfC(double value);
}
