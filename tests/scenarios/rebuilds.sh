#!/usr/bin/env bash
# A second build does nothing, and a change rebuilds what it must and no more.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
program CUDA_ARCHITECTURES 90-real
configure
build
exists build/bin/{app,app.dll,app.pdb,app.runtimeconfig.json,app_CUDA.dll,app_OMP.dll}
prints "result 11" build/bin/app
build_does_nothing
configure
build_does_nothing

edit Program.cs '"result ' '"answer '
build
rebuilt app.dll app_CUDA.dll app_OMP.dll
kept app_CUDA.fatbin app_OMP.o
prints "answer 11" build/bin/app

edit Program.cs '+= 1' '+= 2'
build
rebuilt app_CUDA.fatbin app_OMP.o
prints "answer 12" build/bin/app

program CUDA_ARCHITECTURES 90-real NVCC_FLAGS -maxrregcount=32
build
rebuilt app_CUDA.fatbin
kept app.dll app_OMP.o

program CUDA_ARCHITECTURES 80 NVCC_FLAGS -maxrregcount=32
build
rebuilt app_CUDA.fatbin
kept app.dll app_OMP.o
holds build/bin/app_CUDA.dll "sm_80 compute_80"
lacks build/bin/app_CUDA.dll sm_90

rm build/bin/app_OMP.dll build/bin/libhybridizer_runtime.so
build
kept app.dll app_OMP.o
prints "answer 12" build/bin/app
build_does_nothing
