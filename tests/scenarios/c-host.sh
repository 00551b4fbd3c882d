#!/usr/bin/env bash
# Kernels in an existing C target: its flags stay, it needs no .NET, and it refuses a stale satellite.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

c_program FAST_MATH CUDA_ARCHITECTURES 90-real
echo 'add_executable(plain main.c)' >>CMakeLists.txt
echo 'set_property(TARGET plain PROPERTY EXCLUDE_FROM_ALL ON)' >>CMakeLists.txt
configure -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
build
prints "result 11 on OMP" build/app
build_does_nothing
is_gone build/app.dll build/Hybridizer.Runtime.CUDAImports.dll
LD_DEBUG=files succeeds build/app
does_not_say hostfxr coreclr

# The folder of the header is all that the target's own command gains.
commands=$(grep '"command"' build/compile_commands.json |
  sed -E 's/-I[^ ]+ [^ ]+headers\\"//; s/(app|plain)\.dir//' | tr -s ' ')
[[ $(uniq <<<"$commands" | wc -l) == 1 ]] || fail "the flags differ: $commands"

HYBRIDIZER_FLAVOR=AVX2 fails build/app
says "No AVX2 satellite was found. Build the program with that flavor, or change HYBRIDIZER_FLAVOR."
if has_nvcc; then
  CUDA_VISIBLE_DEVICES='' HYBRIDIZER_FLAVOR='' prints "result 11 on OMP" build/app
  says "no GPU, so kernels run on the CPU"
  CUDA_VISIBLE_DEVICES='' HYBRIDIZER_FLAVOR=CUDA fails build/app
fi

echo "// edited" >>main.c
build
kept app.dll app_OMP.dll

cp build/app_OMP.dll old.dll
edit Program.cs '"result ' '"outcome '
build
kept app_OMP.o headers/app_kernels.h
if has_nvcc; then kept app_CUDA.fatbin; fi
does_not_say "Building C object"
prints "result 11" build/app

cp old.dll build/app_OMP.dll
fails build/app
says "$work/build/app_OMP.dll is stale" "another build of $work/build/app "
build
prints "result 11" build/app

edit Program.cs '+= 1;' '+= ;'
fails run_build
is_gone build/app_{CUDA,OMP}.dll
fails build/app
says "cannot load the satellite"
