#!/usr/bin/env bash
# A C program runs its kernels on the GPU, also on memory and streams from the CUDA runtime.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
need_gpu
cp "$repository"/tests/host/{Kernels.cs,calls.c} .
languages="C CXX" project "find_package(CUDAToolkit REQUIRED)" "add_executable(calls calls.c)" \
  "target_compile_definitions(calls PRIVATE WITH_CUDA_RUNTIME)" "target_link_libraries(calls CUDA::cudart_static)" \
  "hybridizer_add_kernels(calls SOURCES Kernels.cs CUDA_ARCHITECTURES native)"
configure "-DCUDAToolkit_ROOT=${SCENARIO_NVCC%/bin/nvcc}"
build
HYBRIDIZER_FLAVOR='' prints DONE build/calls CUDA
