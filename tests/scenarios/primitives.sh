#!/usr/bin/env bash
# CUB is in a satellite only while the program calls a primitive that it serves, and is compiled only when those change.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
program FLAVORS CUDA
call='Console.WriteLine($"sum {HybRunner.Cuda().Sum(new IntResidentArray(9) { [4] = 7 })}");'
edit Program.cs 'int[] values = [10];' "int[] values = [10]; $call"
configure "-DCMAKE_CUDA_ARCHITECTURES=${SCENARIO_CUDA_ARCHITECTURES//,/;}"
build
holds build/bin/app_CUDA.dll hybridizer_cub_Sum_Int32
succeeds ldd build/bin/app_CUDA.dll
does_not_say cudart
if has_gpu; then
  HYBRIDIZER_FLAVOR=CUDA HYBRIDIZER_VERBOSE=1 prints "sum 7" build/bin/app
  says "CUB ran Sum_Int32"
fi
build_does_nothing

edit Program.cs '[10]' '[20]'
build
rebuilt app_CUDA.dll
kept app_CUDA.cub.o

edit Program.cs "$call" ''
build
is_gone "$generated/app_CUDA.cub.cu"
lacks build/bin/app_CUDA.dll hybridizer_cub_
