#!/usr/bin/env bash
# A card or driver that cannot run the satellite counts as none, with advice. Under HYBRIDIZER_FLAVOR it is an error.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
c_main host
kernels="SOURCES Program.cs CUDA_ARCHITECTURES 80-real 90-virtual"
project "hybridizer_add_kernels(app EXECUTABLE $kernels)" "add_executable(host main.c)" "hybridizer_add_kernels(host $kernels)"
configure
build
export LD_LIBRARY_PATH=$SCENARIO_DRIVER_DOUBLE

# The arguments are what both kinds of host must say.
falls_back() {
  for program in build/bin/app build/host; do
    HYBRIDIZER_FLAVOR='' prints "result 11" "$program"
    says "kernels run on the CPU" "$@"
  done
  HYBRIDIZER_FLAVOR=CUDA fails build/host
  says "$@"
}
CUDA_DOUBLE_ARCHITECTURE=75 falls_back _CUDA.dll "built for sm_80" "is sm_75: rebuild it with 75 in CUDA_ARCHITECTURES"
CUDA_DOUBLE_ARCHITECTURE=70 CUDA_DOUBLE_DEVICES=2 falls_back "with 70 in CUDA_ARCHITECTURES" "and with CUDA 12"
CUDA_DOUBLE_ARCHITECTURE=87 falls_back "a Jetson" "with 87 in CUDA_ARCHITECTURES"
CUDA_DOUBLE_ARCHITECTURE=61 falls_back "the GPU is too old: it is sm_61"
CUDA_DOUBLE_VERSION=11080 falls_back "the driver is for CUDA 11.8: install NVIDIA's driver 525"
export CUDA_DOUBLE_VERSION=12040 CUDA_DOUBLE_TOOLKIT=13000
CUDA_DOUBLE_ARCHITECTURE=86 falls_back "is older than the toolkit" "rebuild with CUDA 12.4"
CUDA_DOUBLE_ARCHITECTURE=90 falls_back "or with any CUDA 12 and 90 in CUDA_ARCHITECTURES"

# The CPU's kernels could not use memory that the program already has on the GPU.
edit Program.cs "static void Main()
    {" "static void Main()
    {
        cuda.Malloc(out _, 64);"
build --target app
HYBRIDIZER_FLAVOR='' fails build/bin/app
says "is older than the toolkit"
