#!/usr/bin/env bash
# Usage: hunt.sh BUILD FLAVOR Debug|Release FIRST_SEED COUNT   checks that many random kernels against .NET
#        hunt.sh BUILD FLAVOR Debug|Release reduce SEED        prints the smallest failing form of one
# BUILD is a build folder of Hybridizer with its tests, such as build-test.
set -euo pipefail
if (($# != 5)); then
  sed -n '2,4s/^# //p' "$0" >&2
  exit 2
fi
batch=200
build=$(realpath "$1") flavor=$2 configuration=$3
project=$(dirname "$(realpath "$0")")/project
work=$build/tests/generator/hunt-$flavor-$configuration-$4
dotnet=$(sed -n 's/^HYBRIDIZER_DOTNET:[A-Z]*=//p' "$build/CMakeCache.txt")
writer=("$dotnet" exec "$build/tests/generator/writer.dll")
# shellcheck disable=SC2016 # the inner shell expands it
check=(bash -c 'cmake --build "$1" >"$1/build.log" || { cat "$1/build.log"; exit 1; }; "$1/bin/check"' check "$work")
export HYBRIDIZER_FLAVOR=$flavor OMP_WAIT_POLICY=passive

cmake --build "$build" --target hybridizer_package generator_writer >&2
mkdir -p "$work"
touch "$work/Kernels.cs"
cmake -S "$project" -B "$work" "-DCMAKE_PREFIX_PATH=$build" "-DHYBRIDIZER_DOTNET=$dotnet" "-DFLAVOR=$flavor" \
  "-DCMAKE_BUILD_TYPE=$configuration" >/dev/null
if [[ $4 == reduce ]]; then exec "${writer[@]}" reduce "$work/Kernels.cs" "$5" "${check[@]}"; fi

status=0
for ((first = $4, end = $4 + $5; first < end; first += batch)); do
  "${writer[@]}" write "$work/Kernels.cs" "$first" $((end - first < batch ? end - first : batch))
  "${check[@]}" || status=1
done
exit "$status"
