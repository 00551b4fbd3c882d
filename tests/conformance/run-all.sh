#!/bin/sh
# Runs every conformance program in a folder that has a satellite of the given flavor. It needs a .NET runtime (set
# DOTNET_ROOT) but no SDK and no build tree, so the folder can be built on one machine and carried to another:
#   cmake --preset test -DHYBRIDIZER_TEST_ARCHITECTURES=90 && cmake --build build-test --target conformance_programs
#   build-test/tests/conformance/bin/run-all.sh CUDA
set -u
flavor=${1:?usage: run-all.sh FLAVOR [FOLDER]}
folder=${2:-$(dirname "$0")}
passed=0
failed=0
for satellite in "$folder"/conformance-*_"$flavor".dll; do
  [ -f "$satellite" ] || continue
  program=${satellite%_"$flavor".dll}
  echo "== ${program##*/}"
  if HYBRIDIZER_FLAVOR=$flavor "$program" "$flavor"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
  fi
done
echo "programs on $flavor: $passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
