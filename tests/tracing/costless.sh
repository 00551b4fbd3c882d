#!/usr/bin/env bash
# Calls that are off leave the same source, and so the same machine code, as the file without them.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"

# generate FOLDER SOURCE 'C# OPTIONS' TRANSCODER-OPTION...
generate() {
  enter "$1"
  local options
  read -ra options <<<"$3"
  printf '%s\n' 'global using System.IO;' '#if HYBRIDIZER_TRACE' \
    'global using Parallel = Hybridizer.Runtime.CUDAImports.TracedParallel;' '#endif' >Alias.cs
  compile Case Alias.cs "$2" "${options[@]}"
  transcode 0 --dll-fullpaths Case.dll --flavors 'CUDA;OMP' "${@:4}"
}
is_plain() { for file in Case_CUDA.cu Case_OMP.cpp; do diff -u "$TEST_WORK/plain/out/$file" "out/$file"; done; }

mkdir -p "$TEST_WORK"
sed '/KernelTrace.Write/d' "$here/Costless.cs" >"$TEST_WORK/Plain.cs"
for il in -optimize+ -optimize-; do
  generate plain "$TEST_WORK/Plain.cs" $il
  generate filtered "$here/Costless.cs" "$il -define:HYBRIDIZER_TRACE" \
    --kernel-trace-level 0 --kernel-trace-mask 1 --kernel-trace-block 0 --kernel-trace-ids 3-5
  is_plain
done

# The calls are in this assembly: one more component brings one of them out.
transcode 0 --dll-fullpaths Case.dll --kernel-trace-level 0 --kernel-trace-mask 4
grep -q '"positive"' out/Case_CUDA.cu || fail "a call that is on left nothing"

generate off "$here/Costless.cs" -optimize-
is_plain
