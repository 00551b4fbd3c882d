#!/usr/bin/env bash
# Usage: page.sh debugging.md   Each console block must be part of a transcript, and each C# block part of a bug.
set -euo pipefail
bugs=$(dirname "$0")/bugs
unindented() { sed 's/^ *//' "$@"; }
declare -A sources=([console]=$(unindented "$bugs"/*.txt) [csharp]=$(unindented "$bugs"/*.cs))

language='' block='' count=0
while IFS= read -r line; do
  if [[ $line != '```'* ]]; then
    block+=$'\n'$line
    continue
  fi
  if [[ $language == console || $language == csharp ]]; then
    count=$((count + 1))
    [[ $'\n'${sources[$language]}$'\n' == *"$block"$'\n'* ]] || { echo "FAILED: the gallery lacks:$block" && exit 1; }
  fi
  language=${line#'```'} block=''
done < <(unindented "$1")
((count >= 10))
