#!/usr/bin/env bash
# Programs pick the widest satellite that the processor has, and no code of a wider one runs, even in the build.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

grep -qw avx2 /proc/cpuinfo || skip "this processor has no AVX2"
# The C library then tells the runtime that the processor lacks these.
without() { export GLIBC_TUNABLES=glibc.cpu.hwcaps=-$1; }

c_main kernels
project "hybridizer_add_kernels(kernels SOURCES Program.cs FLAVORS OMP AVX AVX2 AVX512)" \
  "hybridizer_add_kernels(app EXECUTABLE SOURCES Choose.cs REFERENCES kernels FLAVORS AVX AVX2 AVX512)" \
  "add_executable(host main.c)" "target_link_libraries(host PRIVATE kernels)"
edit Program.cs "class Program" '[IntrinsicInclude("widest.h")] public class Program'
edit Program.cs "+= 1;" "+= One();"
edit Program.cs "static void Main" '[IntrinsicFunction("one")] static int One() => 1; static void Main'
cat >widest.h <<'END'
#include <stdio.h>
#ifdef __AVX512F__
static const int greeting = puts("initialised the widest");
#endif
inline int one() { return 1; }
END
cat >Choose.cs <<'END'
using Hybridizer.Runtime.CUDAImports;

Func<HybRunner>[] makers = [() => HybRunner.Cuda(), HybRunner.AutoCPU, () => HybRunner.AVX(), () => HybRunner.AVX512(),
    () => HybRunner.AVX("renamed_AVX2.dll")];
foreach (var make in makers)
{
    try
    {
        HybRunner runner = make();
        int[] values = [10];
        runner.Bind(Kernels.Run)(values);
        Console.WriteLine($"{runner.Flavor} {runner.GridDimX}x{runner.BlockDimX} {values[0]},");
    }
    catch (ApplicationException error)
    {
        Console.WriteLine(error.Message);
    }
}
END
edit Program.cs "class Program" "class Kernels"
edit Program.cs "new Program" "new Kernels"
configure
without AVX512F
build
does_not_say initialised
succeeds hyb inspect build/bin/app_AVX512.dll
says "Flavor: AVX512" "Stale: no"
does_not_say initialised

export HYBRIDIZER_FLAVOR='' CUDA_VISIBLE_DEVICES=-1
cp build/bin/app_AVX512.dll build/bin/renamed_AVX2.dll
succeeds build/bin/app
says "AVX2 1x32 11, AVX2 1x32 11, AVX2 1x32 11, This processor cannot run the AVX512 flavor." \
  "renamed_AVX2.dll: this processor cannot run the AVX512 flavor"
does_not_say initialised
prints "result 11 on AVX2" build/host
HYBRIDIZER_FLAVOR=avx prints "result 11 on AVX " build/host
HYBRIDIZER_FLAVOR=avx prints "AVX 1x32 11, AVX 1x32 11, AVX 1x32 11, AVX 1x32 11," build/bin/app
HYBRIDIZER_FLAVOR=AVX512 fails build/host
says "This processor cannot run the AVX512 flavor."
does_not_say initialised

without FMA
prints "AVX 1x32 11, AVX 1x32 11, AVX 1x32 11, This processor" build/bin/app
HYBRIDIZER_FLAVOR=AUTOCPU prints "result 11 on AVX " build/host

without AVX
prints "OMP 1x" build/bin/app
says "This processor cannot run the AVX flavor."
prints "result 11 on OMP" build/host

unset GLIBC_TUNABLES
if grep -qw avx512vl /proc/cpuinfo; then prints "initialised the widest result 11 on AVX512" build/host; fi
