#!/usr/bin/env bash
# The examples build against the installed package, and agree with .NET.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cp "$repository"/example-project/{CMakeLists.txt,*.cs} .
configure -DCMAKE_CUDA_ARCHITECTURES=90-real
build
does_not_say warning
for example in vector-add reduction mandelbrot; do
  prints DONE "build/bin/$example"
done
prints "skipped: cuBLAS needs a GPU" build/bin/blas
# The signature, then a header for 1280 by 960 pixels of RGB.
header=$(od -An -tx1 -N29 mandelbrot.png | tr -d ' \n')
[[ $header == 89504e470d0a1a0a0000000d4948445200000500000003c00802000000 ]] || fail "the picture starts with $header"
