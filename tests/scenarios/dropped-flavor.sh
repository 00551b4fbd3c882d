#!/usr/bin/env bash
# A flavor that is dropped, or that nvcc fails on, leaves no satellite.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
program FLAVORS CUDA OMP CUDA_ARCHITECTURES 90-real
configure
build
exists build/bin/app_CUDA.dll build/bin/app_OMP.dll

program FLAVORS OMP
build
is_gone build/bin/app_CUDA.dll
prints "result 11" build/bin/app
build_does_nothing

program FLAVORS CUDA OMP CUDA_ARCHITECTURES 90-real NVCC_FLAGS --no-such-flag
fails run_build
is_gone build/bin/app_CUDA.dll build/bin/app_OMP.dll
