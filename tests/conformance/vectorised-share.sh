#!/usr/bin/env bash
# Usage: vectorised-share.sh TRANSCODER FRAMEWORK WORK PROGRAM.dll...
# Fails unless 80% of the programs' parallel loops are vectorised, by the transcoder's own report. Loops that allocate or
# recurse are left out; a kernel with thread indices counts only if its loop is what keeps it scalar.
set -euo pipefail
transcoder=$1 framework=$2 work=$3
shift 3
mkdir -p "$work"
for program in "$@"; do
  "$transcoder" --dll-fullpaths "$program" --flavors AVX2 --report-loops --framework-directory "$framework" \
    --working-directory "$work" 2>&1
done >"$work/report"

vectorised=$(grep -c 'HYB0502: this loop' "$work/report")
grep -E 'HYB0501: (this loop|.* shares a parallel loop)' "$work/report" |
  grep -vE 'allocates on the heap|makes a recursive call' >"$work/missed" || true
cat "$work/missed"
loops=$((vectorised + $(wc -l <"$work/missed")))
echo "$vectorised of $loops loops are vectorised"
((100 * vectorised >= 80 * loops))
