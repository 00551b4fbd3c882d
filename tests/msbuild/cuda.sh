#!/usr/bin/env bash
# The CUDA satellite, and the properties that steer nvcc.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

need_nvcc
enter_app app
unset HybridizerNvcc
PATH=$(dirname "$SCENARIO_NVCC"):$PATH
architecture=${SCENARIO_CUDA_ARCHITECTURES%%,*}
HybridizerCudaArch="sm_$architecture" \
  HybridizerNvccFlags='--maxrregcount 40 "-DWORDS=two words"' build -p:HybridizerKeepPTX=true -p:HybridizerVerbose=true
says "--maxrregcount 40 '-DWORDS=two words'"
prints "Architectures: sm_$architecture compute_$architecture" hyb inspect bin/Debug/app_CUDA.dll
exists bin/Debug/app_{CUDA.dll,CUDA.cu,OMP.dll}
grep -q 'entry Program_Run_kernel' $generated/app_CUDA*.ptx || fail "no PTX was kept"
if has_gpu; then HYBRIDIZER_FLAVOR=CUDA prints "result 11" bin/Debug/app; fi

build -p:HybridizerFlavors=OMP
is_gone bin/Debug/app_CUDA.{dll,cu}
exists bin/Debug/app_OMP.dll
