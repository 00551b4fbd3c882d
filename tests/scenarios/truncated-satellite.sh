#!/usr/bin/env bash
# A satellite that an interrupted copy left is an error that names it, unless it has all that is loaded. The next build
# replaces it.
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
  says "$1_$HYBRIDIZER_FLAVOR.dll: it " "copy it again"
}

# Usage: manifest_end SATELLITE   What follows in a library is for debuggers. The size is at byte 24 of the manifest.
manifest_end() {
  local start
  start=$(LC_ALL=C grep -obUaP '\x89Hybridizer\r' "$1" | cut -d: -f1)
  echo $((start + $(od -An -tu4 -j $((start + 24)) -N4 "$1")))
}

# Usage: try_lengths PROGRAM STEP
try_lengths() {
  local satellite=$1_$HYBRIDIZER_FLAVOR.dll size end length
  cp "$satellite" whole
  size=$(wc -c <whole)
  end=$(manifest_end whole)
  for length in 0 3 63 64 $(seq 500 "$2" $((end - 1))) $((end - 1)); do
    head -c "$length" whole >"$satellite"
    is_refused "$1"
    # As after a copy that reserved the whole size first. The last bytes are zeros anyway.
    truncate -s "$size" "$satellite"
    if ((length < end - 64)); then is_refused "$1"; fi
  done
  head -c "$end" whole >"$satellite"
  if [[ $HYBRIDIZER_FLAVOR != CUDA ]]; then prints "result 11" "$1"; fi
  cp whole "$satellite"
}

for HYBRIDIZER_FLAVOR in "${flavors[@]}"; do
  try_lengths build/app 997
  try_lengths build/bin/managed 9973
done

HYBRIDIZER_FLAVOR=OMP
succeeds strip build/app_OMP.dll
prints "result 11" build/app
build --parallel 2
for length in 5000 100 0; do
  truncate -s "$length" build/app_OMP.dll
  fails hyb inspect build/app_OMP.dll
  says "app_OMP.dll': it ends too soon"
  build --parallel 2
  prints "result 11" build/app
done
