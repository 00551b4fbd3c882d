#!/usr/bin/env bash
# --dump-ir shows the passes of every stage and the steps inside them, and the IR holds no C++ but the user's.
# shellcheck source=tests/transcoder/support.sh
source "$(dirname "$0")/support.sh"

enter dump-ir
cat >App.cs <<'END'
static class App
{
    [IntrinsicFunction("atomicMax")] static int AtomicMax(ref int location, int value) => 0;

    [EntryPoint]
    static void Run(float[] a, short[] b, int[] counts) => Parallel.For(0, a.Length, i =>
    {
        if (a[i] > 0) a[i] = MathF.Sin(a[i]);
        b[i] = (short)-b[i];
        Interlocked.Increment(ref counts[0]);
        AtomicMax(ref counts[1], i);
    });
}
END
compile App App.cs

dump() {
  transcode 0 --dll-fullpaths App.dll --dump-ir --flavors "$1"
  says '; after import' '; after plan launches' '; after tune' 'native SIN' 'native ATOMIC_ADD' "FOREIGN 'atomicMax'"
  ! grep -E '(hyb|simd)::' log || fail "the IR holds C++"
}

dump CUDA
says '; after work around nvcc: comparisons' 'native GREATER' 'native NARROW' '[distributed]'
dump AVX2
says '; after vectorise: write for a gang' 'float varying = native SIN' 'native GANG_ANY' '[vectorised]'
