#!/usr/bin/env bash
# Usage: growth.sh [SHAPE...]   Prints the transcoder's processor time and memory for example-project, and for each
# shape at two sizes. It fails on an error, never on a time.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/limits/support.sh
source "$here/support.sh"
enter growth
env time true 2>/dev/null || fail "this needs GNU time"

# measure NAME FLAVORS: prints the milliseconds and megabytes of the quickest of five runs.
measure() {
  local TIMEFORMAT='%3U %3S'
  for _ in {1..5}; do
    { time env time -f %M -o memory "$TEST_TRANSCODER" --dll-fullpaths "$1.dll" --flavors "$2" --no-legacy-files \
      --working-directory out >log 2>&1; } 2>seconds || fail "$1 is not translated for $2" >&2
    paste seconds memory | awk '{ printf "%d %d\n", 1000 * ($1 + $2), $3 * 1.024 / 1000 }'
  done | sort -n | sed -n 1p
}

# row SHAPE FLAVOR...
row() {
  local shape=$1 flavor small large
  for size in 1000 10000; do
    "shape_$shape" $size >Case.cs
    compile Case$size Case.cs
  done
  for flavor in "${@:2}"; do
    small=$(measure Case1000 "$flavor")
    large=$(measure Case10000 "$flavor")
    awk -v name="$shape${in_loop:+ in a loop}" -v flavor="$flavor" \
      '{ printf "%-22s %-5s %6d %5d %7d %5d %6.1f %6.1f\n", name, flavor, $1, $2, $3, $4, $3 / $1, $4 / $2 }' \
      <<<"$small $large"
  done
}

printf 'global using %s;\n' System.IO System.Linq >MoreUsings.cs
compile Examples MoreUsings.cs "$here"/../../example-project/*.cs
examples=$(measure Examples 'CUDA;OMP')
echo "example-project, for CUDA and OMP: ${examples% *} ms, ${examples#* } MB. The target is 50 ms."
echo "The targets for 1,000 kernels are 1000 ms and 200 MB, and for 10,000 of a shape at most 12 times its 1,000."
printf '\n%-28s %12s %13s %13s\n' '' 1,000 10,000 growth
printf '%-28s %6s %5s %7s %5s %6s %6s\n' shape ms MB ms MB time memory
(($#)) || set -- "${programs[@]}" "${methods[@]}"
for shape in "$@"; do
  if [[ " ${methods[*]} " == *" $shape "* ]]; then
    row "$shape" CUDA
    in_loop=1 row "$shape" CUDA AVX2
  else
    row "$shape" CUDA AVX2
  fi
done
