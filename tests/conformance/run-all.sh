#!/bin/sh
# Usage: run-all.sh FLAVOR [COMMAND...]
# Runs every conformance program beside it that has a satellite of the flavor, under the command if there is one:
#   run-all.sh CUDA compute-sanitizer --error-exitcode 1 --report-api-errors no
# It needs a .NET runtime (set DOTNET_ROOT) but no SDK and no build tree, so the folder can go to another machine.
set -u
flavor=${1:?usage: run-all.sh FLAVOR [COMMAND...]}
shift
folder=$(dirname "$0")
[ $# -gt 0 ] || set -- "$folder/with-sanitizers.sh" "$flavor"
passed=0
failed=0
for satellite in "$folder"/conformance-*_"$flavor".dll; do
  [ -f "$satellite" ] || continue
  program=${satellite%_"$flavor".dll}
  echo "== ${program##*/}"
  if HYBRIDIZER_FLAVOR=$flavor "$@" "$program" "$flavor"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
  fi
done
echo "programs on $flavor: $passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
