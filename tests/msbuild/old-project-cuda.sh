#!/usr/bin/env bash
# Plain nvcc makes a satellite of the old file names, and fuses no arithmetic in it.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

need_nvcc
build_old_project
cd generated-sources || exit
succeeds "$SCENARIO_NVCC" -shared -Xcompiler -fPIC --keep hybridizer.generated.cpp hybridizer.wrappers.cu \
  -o ../bin/Debug/old_CUDA.dll
does_not_say warning
holds hybridizer.wrappers.ptx mul.rn.f64
lacks hybridizer.wrappers.ptx fma.
succeeds nm -D --defined-only ../bin/Debug/old_CUDA.dll
says exported_by_the_user
fails "$SCENARIO_NVCC" -E -rdc=true hybridizer.wrappers.cu -o preprocessed
says "remove -rdc=true"
if has_gpu; then HYBRIDIZER_FLAVOR=CUDA prints "CUDA is right" ../bin/Debug/old; fi
