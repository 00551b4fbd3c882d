#!/usr/bin/env bash
# Where nvcc has no host compiler, NVRTC builds the CUDA satellite, with the same rebuilds, line info and messages.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
toolkit=$(dirname "$(dirname "$(realpath "$SCENARIO_NVCC")")")
compgen -G "$toolkit/lib*/libnvrtc.so.1[23]" >/dev/null || skip "the toolkit has no NVRTC"
# A machine with a C compiler and no C++ compiler.
mkdir tools
for tool in cc as ld ninja cmake sh env; do ln -s "$(command -v $tool)" tools; done
run_build() { PATH=$work/tools cmake --build build "$@"; }

cat >extra.h <<'END'
#include <cstdint>
#include "step.h"
__device__ inline int32_t step() { return STEP + BASE; }
END
echo '#define STEP 1' >step.h
program CUDA_ARCHITECTURES 80-real 90 NVCC_FLAGS -D BASE=0 -Xcompiler -Wall LINE_INFO
edit Program.cs "class Program" '[IntrinsicInclude("extra.h")] class Program'
edit Program.cs "+= 1;" "+= Step();"
edit Program.cs "static void Main" '[IntrinsicFunction("step")] static int Step() => Math.Abs(1); static void Main'
PATH=$work/tools CUDA_PATH=$toolkit CXX='' run_cmake -DCMAKE_BUILD_TYPE=Release -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF >"$log" 2>&1 || fail "configuring"
build
prints "sm_80 sm_90 compute_90" hyb inspect build/bin/app_CUDA.dll
holds "$generated/app_CUDA.fatbin" Program.cs
build_does_nothing
HYBRIDIZER_FLAVOR='' CUDA_VISIBLE_DEVICES=-1 prints "result 11" build/bin/app
says "kernels run as ordinary .NET methods"
if has_gpu; then HYBRIDIZER_FLAVOR=CUDA prints "result 11" build/bin/app; fi
HYBRIDIZER_FLAVOR=CUDA LD_LIBRARY_PATH=$SCENARIO_DRIVER_DOUBLE CUDA_DOUBLE_ARCHITECTURE=86 fails build/bin/app
says "the double cannot run GPU code"

echo '#define STEP 2' >step.h
build
rebuilt app_CUDA.fatbin
echo '#define STEP unknown' >step.h
fails run_build
says "$work/extra.h(3): error"
is_gone build/bin/app_CUDA.dll

echo '#define STEP 1' >step.h
edit Program.cs '"step"' '"no_such_function"'
edit CMakeLists.txt " LINE_INFO" ""
fails run_build
says "Program.cs(9): error" no_such_function
