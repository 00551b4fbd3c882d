#!/usr/bin/env bash
# Without nvcc the .cu is still written, and a program that asks for the GPU runs on the CPU.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

program
configure -DHYBRIDIZER_NVCC=OFF
build
holds "$generated/app_CUDA.cu" Run
is_gone build/bin/app_CUDA.dll
prints "result 11" env -u HYBRIDIZER_FLAVOR CUDA_VISIBLE_DEVICES= build/bin/app

program FLAVORS CUDA
fails run_build
says "FLAVORS asks for CUDA, but there is no nvcc"
