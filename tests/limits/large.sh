#!/usr/bin/env bash
# A method of 10,000 lines and 1,000 kernels are translated whole.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
# shellcheck source=tests/limits/shapes.sh
source "$here/shapes.sh"
enter large

{ shape_statements 10000 && shape_kernels 1000; } >Case.cs
compile Case Case.cs
"$TEST_TRANSCODER" --dll-fullpaths Case.dll --no-legacy-files --working-directory out
[[ $(grep -c '^HYB_KERNEL' out/Case_CUDA.cu) == 1001 ]] || fail "kernels are missing"
grep -q 'a\[10000\]' out/Case_CUDA.cu || fail "the last line is missing"
