#!/usr/bin/env bash
# hyb doctor reports the tools and GPUs, gives the fix for each gap, and fails only if nothing can build.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

prints "ok .NET SDK:" hyb doctor
says "ok C++ compiler:" "with OpenMP" "ok CMake:"

mkdir tools
tool() {
  printf '#!/bin/sh\n%s\n' "$2" >"tools/$1"
  chmod +x "tools/$1"
}
doctor() { PATH=$work/tools CXX='' CUDACXX=$work/tools/nvcc "$prefix/bin/hyb" doctor; }

tool nvcc 'echo "Cuda compilation tools, release 11.8, V11.8.89"'
tool cmake 'echo "cmake version 3.22.1"'
succeeds doctor
says "warning C++ compiler: none on PATH fix: install g++" "'3.22.1' is too old fix: install CMake 3.25" \
  "is not of version 12 or later fix:" "warning Driver: no nvidia-smi fix:"

tool c++ 'exit 1'
fails doctor
says "cannot compile C++17 with OpenMP"

tool c++ 'echo 12'
tool nvcc 'printf "Cuda compilation tools, release 13.0, V13.0.88\nsm_75\nsm_90\n"'
tool nvidia-smi 'printf "550.54.15, 9.0, NVIDIA H100\n550.54.15, 6.1, GeForce GTX 1080\n550.54.15, 7.0, V100\n"'
succeeds doctor
says "ok CUDA Toolkit: 13.0.88" "550.54.15 is too old for this toolkit fix: install NVIDIA's driver 580" \
  "ok GPU 0: NVIDIA H100, architecture 90" "warning GPU 1: GeForce GTX 1080, architecture 61, which is too old" \
  "warning GPU 2: V100, architecture 70, which this toolkit does not know"
