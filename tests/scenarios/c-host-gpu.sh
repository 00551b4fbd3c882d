#!/usr/bin/env bash
# A C program runs its kernels on the GPU, also on memory and streams from the CUDA runtime.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
need_gpu
cp "$repository"/tests/host/{Kernels.cs,calls.c,spans.cpp} .
cp -r "$repository"/tests/host/statics .
languages="C CXX" project "find_package(CUDAToolkit REQUIRED)" "add_executable(app calls.c)" \
  "target_compile_definitions(app PRIVATE WITH_CUDA_RUNTIME)" "target_link_libraries(app calls CUDA::cudart_static)" \
  "hybridizer_add_kernels(calls SOURCES Kernels.cs CUDA_ARCHITECTURES native)" \
  "add_executable(spans spans.cpp)" "target_link_libraries(spans calls)" "add_executable(statics statics/main.c)" \
  "hybridizer_add_kernels(statics SOURCES statics/Kernels.cs CUDA_ARCHITECTURES native)"
configure "-DCUDAToolkit_ROOT=${SCENARIO_NVCC%/bin/nvcc}"
build
HYBRIDIZER_FLAVOR='' prints DONE build/app CUDA
HYBRIDIZER_FLAVOR=CUDA prints DONE build/spans
prints DONE build/statics
mv "$log" cpu.log
HYBRIDIZER_FLAVOR=CUDA succeeds build/statics
diff cpu.log "$log" || fail "the flavors differ"
