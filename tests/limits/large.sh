#!/usr/bin/env bash
# Long methods and many kernels are translated whole, in memory that grows with their size and not with its square.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/limits/support.sh
source "$here/support.sh"
enter large

# Each shape gets a namespace, so that one program holds them all.
for sized in statements:10000 kernels:1000 variables:1200 exits:3000 stages:257; do
  printf 'namespace %s {\n%s\n}\n' "${sized%:*}" "$("shape_${sized%:*}" "${sized#*:}")"
done >Case.cs
compile Case Case.cs
within_mebibytes 250 "$TEST_TRANSCODER" --dll-fullpaths Case.dll --no-legacy-files --working-directory out \
  --report-loops >log 2>&1 || fail "it is not translated"
[[ $(grep -c '__global__' out/Case_CUDA.cu) == 1004 ]] || fail "kernels are missing"
[[ $(grep -c '__noinline__.*_continued' out/Case_CUDA.cu) -gt 20 ]] || fail "the long method is not cut"
grep -q 'a\[10000\]' out/Case_CUDA.cu || fail "the last line is missing"
says "its kernel has too many loops"
# Clang takes no more than 256.
awk '{ depth += gsub(/{/, "") - gsub(/}/, ""); if (depth > 256) exit 1 }' out/Case_CUDA.cu || fail "braces nest too deep"
