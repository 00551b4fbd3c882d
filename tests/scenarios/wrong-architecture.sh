#!/usr/bin/env bash
# A satellite that the card cannot run is refused, naming what was built and what is there.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
program FLAVORS CUDA CUDA_ARCHITECTURES 90-real
configure
build
fails env HYBRIDIZER_FLAVOR=CUDA "LD_LIBRARY_PATH=$SCENARIO_DRIVER_DOUBLE" CUDA_DOUBLE_ARCHITECTURE=86 build/bin/app
says app_CUDA.dll "built for sm_90" "is sm_86" CUDA_ARCHITECTURES
