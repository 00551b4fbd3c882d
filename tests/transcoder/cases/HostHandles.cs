// A handle is an address in the host's heap, which a kernel would follow as if it were its own.
using System.Runtime.InteropServices;

public static class Kernels
{
    [EntryPoint]
    public static void Follow(WeakReference<string> weak, nint handle, bool[] found)
    {
        found[0] = weak.TryGetTarget(out _); // error HYB0107
        found[1] = GCHandle.FromIntPtr(handle).Target is string; // error HYB0107
    }
}
