#!/usr/bin/env bash
# A build tool goes by the times of the files that it knows. What changes a satellite in another way rebuilds it too.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

unset CPATH NVCC_APPEND_FLAGS
header() { echo "HYB_FUNCTION int step() { return $2; }" >"$1"; }
gives() {
  build
  prints "result $1" build/bin/app
}

mkdir one two
header one/step.h 1
header two/step.h 2
cp "$support/Program.cs" .
edit Program.cs 'class Program' '[IntrinsicInclude("step.h")] class Program'
edit Program.cs 'static void Main' '[IntrinsicFunction("step")] static int Step() => 0; static void Main'
edit Program.cs '+= 1' '+= Step()'

# The quick step that notices these is run in another way by each generator.
program FLAVORS OMP
for CMAKE_GENERATOR in "Unix Makefiles" Ninja; do
  rm -rf build
  configure
  export CPATH=$work/one
  gives 11
  export CPATH=$work/two
  gives 12
  NVCC_APPEND_FLAGS=-DUNUSED build_does_nothing
done
says "no work to do"

# An older file of the same size takes the place of an input.
touch -d 2001-01-01 one/step.h
mv one/step.h two/step.h
gives 11

# A new header hides the old one.
header step.h 3
gives 13
build_does_nothing

# A compiler that is given by its name alone becomes another.
printf '#!/bin/sh\nexec c++ "$@"\n' >one/compiler
printf '#!/bin/sh\nexit 1\n' >two/compiler
chmod +x one/compiler two/compiler
PATH=$work/one:$PATH configure -DHYBRIDIZER_CXX=compiler
PATH=$work/one:$PATH gives 13
PATH=$work/two:$PATH fails run_build
is_gone build/bin/app_OMP.dll
configure -UHYBRIDIZER_CXX

has_nvcc || exit 0
# nvcc takes no blank in this path.
options=$(mktemp)
trap 'rm "$options"' EXIT
echo -DSTEP=4 >"$options"
header step.h STEP
program FLAVORS CUDA CUDA_ARCHITECTURES 90-real NVCC_FLAGS --options-file "$options"
build
cp build/bin/app_CUDA.dll four.dll
echo -DSTEP=5 >"$options"
build
fails cmp four.dll build/bin/app_CUDA.dll
NVCC_APPEND_FLAGS=--no-such-option fails run_build
says no-such-option
is_gone build/bin/app_CUDA.dll
