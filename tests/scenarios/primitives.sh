#!/usr/bin/env bash
# CUB's library lies beside the satellite only while the program calls a primitive that it serves, and is compiled only
# when those change.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
need_time
program FLAVORS CUDA
call='Console.WriteLine($"sum {HybRunner.Cuda().Sum(new IntResidentArray(9) { [4] = 7 })}");'
edit Program.cs 'int[] values = [10];' "int[] values = [10]; $call"
configure "-DCMAKE_CUDA_ARCHITECTURES=${SCENARIO_CUDA_ARCHITECTURES//,/;}"
build
cub=build/bin/app_CUDA.cub.so
holds $cub hybridizer_cub_Sum_Int32
succeeds ldd $cub
does_not_say cudart
prints "app_CUDA.cub.so: the same build" hyb inspect build/bin/app_CUDA.dll
if has_gpu; then
  HYBRIDIZER_FLAVOR=CUDA HYBRIDIZER_VERBOSE=1 prints "sum 7" build/bin/app
  says "CUB ran Sum_Int32"
fi
build_does_nothing

edit Program.cs '[10]' '[20]'
build
rebuilt app_CUDA.dll
kept app_CUDA.cub.o

echo more >>$cub
prints "app_CUDA.cub.so: another build" hyb inspect build/bin/app_CUDA.dll
edit Program.cs '[20]' '[twenty]'
fails run_build
is_gone $cub
edit Program.cs '[twenty]' '[20]'
build
kept app_CUDA.cub.o
exists $cub

edit Program.cs "$call" ''
build
is_gone "$generated/app_CUDA.cub.cu" $cub
