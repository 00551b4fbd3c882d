#!/usr/bin/env bash
# A copy of the path tracer draws what the same method draws in .NET.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cp "$repository"/examples/path-tracer/{CMakeLists.txt,*.cs} "$repository/example-project/Png.cs" .
configure "-DCMAKE_CUDA_ARCHITECTURES=${SCENARIO_CUDA_ARCHITECTURES//,/;}"
build
does_not_say warning

flavors=(OMP)
if has_gpu; then flavors+=(CUDA); fi
for flavor in "${flavors[@]}"; do
  HYBRIDIZER_FLAVOR=$flavor succeeds build/bin/path-tracer "$flavor.png" 96 8 --check
  says "$flavor: " "of 15552 bytes differ: DONE"
  # Two blank pictures would agree too, but they would shrink to a few hundred bytes.
  (($(wc -c <"$flavor.png") > 8000)) || fail "$flavor.png is nearly blank"
done
