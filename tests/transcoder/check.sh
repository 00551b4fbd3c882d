#!/usr/bin/env bash
# Usage: check.sh CASE.cs...   Translates each for CUDA, and holds the result against the comments in it:
#   code; // error HYB0104   this line has this error (or warning), and there are no others
#   // says: TEXT            in the messages
#   // emits: TEXT           in the generated code;  // never: TEXT  is the opposite
#   // kernel: NAME MODE[; NEEDS]   the kernel NAME_kernel has this mode and these needs, as its comment gives them
#   // cub: TEXT             in the file of CUB's routines, which has no others and exists only if there are some
#   // options: WORDS        for the transcoder;  // flavor: NAME  translates for that one instead
# If there is a CASE.golden beside it, the generated code must equal that.
# shellcheck source=tests/transcoder/support.sh
source "$(dirname "$0")/support.sh"

comments() { sed -n "s|^ *// $1: ||p" Case.cs; }

# Usage: kernels FILE   Prints a line for each, in the form above.
kernels() {
  sed -nE '/^\/\/ (Single|Flat|Staged|Blocks): /{
    N
    s/^\/\/ (\w+): [^.]*\.( Needs:( .*)\.)?\n.* (\w+)_kernel(_[0-9]+)?\(.*/\4\5 \1;\3/
    s/;$//
    p
  }' "$1"
}

check() {
  local golden=${1%.cs}.golden wanted found options text flavor code
  enter "$(basename "$1" .cs)"
  cp "$1" Case.cs
  compile Case Case.cs
  read -ra options <<<"$(comments options)"
  flavor=$(comments flavor)
  code=out/Case_${flavor:-CUDA}.$([[ -n $flavor ]] && echo cpp || echo cu)
  if [[ -n $flavor ]]; then options+=(--flavors "$flavor"); fi
  wanted=$({ grep -noE '// (error|warning) HYB[0-9]+' Case.cs || true; } | sed 's|:// | |' | sort -u)
  local status=0
  if [[ $wanted == *error* ]]; then status=1; fi
  transcode "$status" --dll-fullpaths Case.dll "${options[@]}"
  found=$(sed -nE 's/^(.*Case\.cs\(([0-9]+),[0-9]+\))?.*: (error|warning) (HYB[0-9]+): .*/\2 \3 \4/p' log | sort -u)
  [[ $found == "$wanted" ]] || fail "wanted [$wanted], found [$found]"
  while IFS= read -r text; do says "$text"; done < <(comments says)
  if ((status != 0)); then
    wrote_nothing
    return
  fi
  while IFS= read -r text; do grep -qF -- "$text" "$code" || fail "the code lacks: $text"; done < <(comments emits)
  while IFS= read -r text; do ! grep -F -- "$text" "$code" || fail "the code has: $text"; done < <(comments never)
  found=$(kernels "$code")
  while IFS= read -r text; do grep -qxF -- "$text" <<<"$found" || fail "no [$text] among [$found]"; done < <(comments kernel)
  found=$(if [[ -f out/Case_CUDA.cub.cu ]]; then sed -n 's/^HYB_CUB_ROUTINE//p' out/Case_CUDA.cub.cu; fi)
  [[ $found == "$(comments cub)" ]] || fail "CUB's routines are [$found]"
  if [[ -f $golden && -n ${TEST_REFRESH:-} ]]; then cp "$code" "$golden"; fi
  if [[ -f $golden ]]; then diff -u "$golden" "$code"; fi
}

for case in "$@"; do check "$case"; done
