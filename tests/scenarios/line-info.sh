#!/usr/bin/env bash
# HybridizerEmitLineInfo gives #line and -lineinfo, LINE_INFO overrides it, and HYBRIDIZER_VERBOSE shows each step.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
program FLAVORS CUDA CUDA_ARCHITECTURES 90-real
configure -DHybridizerEmitLineInfo=ON
HYBRIDIZER_VERBOSE=1 build
says "compile the C#" csc.dll "translate the kernels" --generate-line-info "compile app_CUDA.cu" " -lineinfo " \
  " --fmad=false " "link app_CUDA.dll" "copy the program"
holds "$generated/app_CUDA.cu" "#line $(grep -n '// kernel' Program.cs | cut -d: -f1)"
holds "$generated/app_CUDA.cu" "$work/Program.cs"
holds build/bin/app_CUDA.dll Program.cs

program FLAVORS CUDA CUDA_ARCHITECTURES 90-real LINE_INFO OFF
build
does_not_say "hybridizer:" nvcc
rebuilt app_CUDA.fatbin
lacks "$generated/app_CUDA.cu" "#line"

program FLAVORS CUDA CUDA_ARCHITECTURES 90-real LINE_INFO OFF FAST_MATH
configure -DHYBRIDIZER_VERBOSE=1
build
says "compile the C#: up to date" --use_fast_math -DHYB_FAST_MATH
does_not_say -lineinfo --fmad=false
