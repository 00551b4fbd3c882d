#!/usr/bin/env bash
# The nvcc of another CUDA Toolkit builds a satellite for its own default architectures.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

[[ -x $SCENARIO_SECOND_NVCC ]] || skip "HYBRIDIZER_SECOND_NVCC names no program"
SCENARIO_NVCC=$SCENARIO_SECOND_NVCC
c_program FLAVORS CUDA
configure
build
does_not_say "error"
oldest=$("$SCENARIO_NVCC" --list-gpu-code | grep -v '^sm_[56].$' | sort -V | sed -n 1p)
prints "Architectures: $oldest " hyb inspect build/app_CUDA.dll
if has_gpu; then HYBRIDIZER_FLAVOR=CUDA prints "result 11 on CUDA" build/app; fi
