#!/usr/bin/env bash
# With LINE_INFO, compute-sanitizer blames a stray write on its C# line.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
need_gpu
PATH=$PATH:$(dirname "$SCENARIO_NVCC")
command -v compute-sanitizer >/dev/null || skip "no compute-sanitizer"

program FLAVORS CUDA CUDA_ARCHITECTURES native CHECKS OFF LINE_INFO
# Far enough to be outside any block of the memory pool.
edit Program.cs 'values[0] += 1' 'values[values[0] * 200_000_000] = 1'
configure
build
HYBRIDIZER_FLAVOR=CUDA fails compute-sanitizer --error-exitcode 1 build/bin/app
says "Invalid __global__ write" "Program.cs:$(grep -n '// kernel' Program.cs | cut -d: -f1)"
