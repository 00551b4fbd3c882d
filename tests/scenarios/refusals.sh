#!/usr/bin/env bash
# A wrong call, or a missing tool, stops the configuration with the cause.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

refuses() {
  project "hybridizer_add_kernels($2)"
  fails run_cmake "${@:3}"
  says "$1"
}

refuses "unknown keyword 'SOURCE'" "app EXECUTABLE SOURCE Program.cs"
refuses "unknown keyword 'FLAVOURS'" "app EXECUTABLE SOURCES Program.cs FLAVOURS OMP"
refuses "unknown keyword 'LINEINFO'" "app EXECUTABLE SOURCES Program.cs NVCC_FLAGS -G LINEINFO"
refuses "'Cuda' is neither a keyword nor a flavor" "app EXECUTABLE SOURCES Program.cs FLAVORS Cuda"
refuses "'later' in REFERENCES" "app SOURCES Program.cs REFERENCES later"
refuses "'notes.txt' in BUILTINS" "app SOURCES Program.cs BUILTINS notes.txt"
refuses "SOURCES must name" "app EXECUTABLE"
refuses "'main.c' in SOURCES is not a .cs file" "app EXECUTABLE SOURCES main.c"
refuses "Missing.cs" "app EXECUTABLE SOURCES Missing.cs"
refuses "'A=1' in DEFINES" "app EXECUTABLE SOURCES Program.cs DEFINES A=1"
refuses "'sm_90' in CUDA_ARCHITECTURES" "app EXECUTABLE SOURCES Program.cs CUDA_ARCHITECTURES sm_90"
refuses "Use CUDA_ARCHITECTURES" "app EXECUTABLE SOURCES Program.cs NVCC_FLAGS -arch=sm_90"
refuses "CHECKS takes ON or OFF" "app EXECUTABLE SOURCES Program.cs CHECKS SOMETIMES"
refuses "unknown keyword 'HINT'" "app EXECUTABLE SOURCES Program.cs NO_WARN HYB0206 HINT"
refuses "TRACE_IDS needs a range" "app EXECUTABLE SOURCES Program.cs TRACE_IDS"
refuses "there is no .NET SDK 99" "app EXECUTABLE SOURCES Program.cs" -DHYBRIDIZER_DOTNET_VERSION=99

rm -r build
project "add_library(parts OBJECT main.c)" "hybridizer_add_kernels(parts SOURCES Program.cs)"
fails run_cmake
says "object, interface or custom target cannot hold them"
project "hybridizer_add_kernels(twice SOURCES Program.cs)" "hybridizer_add_kernels(twice SOURCES Program.cs)"
fails run_cmake
says "has kernels already"
project "add_library(plain INTERFACE)" "hybridizer_add_kernels(app SOURCES Program.cs REFERENCES plain)"
fails run_cmake
says "not a library that hybridizer_add_kernels made"

project
edit CMakeLists.txt "Hybridizer REQUIRED" "Hybridizer 5 REQUIRED"
fails run_cmake
says 'compatible with requested version "5"'
