#!/usr/bin/env bash
# A satellite that an interrupted copy left is an error that names it, at any length, and the next build replaces it.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

flavors=(OMP)
if [[ $(uname -m) == x86_64 ]]; then flavors+=(AVX); fi
if has_nvcc; then flavors+=(CUDA); fi
c_program FLAVORS "${flavors[@]}" CUDA_ARCHITECTURES 90
echo "hybridizer_add_kernels(managed EXECUTABLE SOURCES Program.cs FLAVORS ${flavors[*]} CUDA_ARCHITECTURES 90)" \
  >>CMakeLists.txt
edit Program.cs 'HybRunner.Cuda().Wrap(new Program()).Run(values);' \
  'try { HybRunner.Cuda().Bind(Run)(values); } catch (ApplicationException e) { Console.WriteLine(e.Message); Environment.Exit(1); }'
configure
build --parallel 2

# Usage: is_refused PROGRAM   A signal would give another status.
is_refused() {
  local status=0
  "$1" >"$log" 2>&1 || status=$?
  ((status == 1)) || fail "the exit status of $1 is $status"
  says "$1_$HYBRIDIZER_FLAVOR.dll: it ends too soon"
}

# Usage: try_lengths PROGRAM STEP
try_lengths() {
  local satellite=$1_$HYBRIDIZER_FLAVOR.dll size length
  cp "$satellite" whole
  size=$(wc -c <whole)
  for length in 0 3 63 64 $(seq 500 "$2" "$size") $((size - 1)); do
    head -c "$length" whole >"$satellite"
    is_refused "$1"
    # As after a copy that reserved the whole size first. The last bytes are zeros anyway.
    truncate -s "$size" "$satellite"
    if ((length < size - 64)); then is_refused "$1"; fi
  done
  cp whole "$satellite"
}

for HYBRIDIZER_FLAVOR in "${flavors[@]}"; do
  try_lengths build/app 997
  try_lengths build/bin/managed 9973
done

HYBRIDIZER_FLAVOR=OMP
for length in 5000 100 0; do
  truncate -s "$length" build/app_OMP.dll
  fails hyb inspect build/app_OMP.dll
  says "app_OMP.dll': it ends too soon"
  build --parallel 2
  prints "result 11" build/app
done
