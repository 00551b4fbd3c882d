#!/usr/bin/env bash
# With only CUDA satellites and no GPU, neither kind of host claims to run on the CPU, and both say what is missing.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
c_main host
only_cuda="SOURCES Program.cs FLAVORS CUDA CUDA_ARCHITECTURES 90-real"
project "hybridizer_add_kernels(app EXECUTABLE $only_cuda)" \
  "add_executable(host main.c)" "hybridizer_add_kernels(host $only_cuda)"
configure
build
for program in build/bin/app build/host; do
  HYBRIDIZER_FLAVOR='' CUDA_VISIBLE_DEVICES=-1 fails "$program"
  says "OMP satellite was found. Build the program with that flavor, or run it on a GPU:" "CUDA driver"
  does_not_say "kernels run on the CPU"
done
