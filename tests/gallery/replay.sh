#!/usr/bin/env bash
# Usage: replay.sh bugs/NAME.txt   Runs the lines of a transcript that start with '$ ', and compares what they print
# with the other lines, in which '...' stands for any text. It must name each line of NAME.cs marked '// bug'.
# A NAME.gpu.txt runs on CUDA. To write a transcript, list its commands and copy what the failing test prints.
set -euo pipefail
transcript=$(<"$1")
name=$(basename "$1")
name=${name%%.*}
cd "$GALLERY_WORK"
export PATH="$PWD/prefix/bin:$PATH" HYBRIDIZER_FLAVOR=OMP LC_ALL=C
if [[ $1 == *.gpu.txt ]]; then HYBRIDIZER_FLAVOR=CUDA; fi

for tool in gdb cuda-gdb ncu; do
  if [[ $transcript == "\$ $tool "* ]] && ! command -v $tool >/dev/null; then echo "skipped: no $tool" && exit 77; fi
done

# All the bugs were built together, so a plain build answers with the messages that it gave about this one.
run() {
  if [[ $1 =~ ^cmake\ --build\ ([a-z]+)$ ]]; then
    awk -v file="$PWD/$name.cs(" '/^[^ ]/ { is_ours = index($0, file) == 1 } is_ours' "${BASH_REMATCH[1]}.log"
  else
    bash -c "$1" </dev/null 2>&1 || true
  fi
}

found=$(while IFS= read -r line; do
  if [[ $line == '$ '* ]]; then
    echo "$line"
    run "${line#'$ '}"
  fi
done <<<"$transcript")
found=${found//"$PWD/"/}

fail() {
  printf '%s\n\nFAILED: %s\n' "$found" "$1"
  exit 1
}

# shellcheck disable=SC2001 # each match is used in its replacement
pattern=$(sed 's/[][*?\\()|]/\\&/g; s/\.\.\./*/g' <<<"$transcript")
# shellcheck disable=SC2053 # it is a pattern
[[ $found == $pattern ]] || fail "that is not what $1 says"
marked=$(sed -n '\|// bug$|=' "$name.cs")
for line in $marked; do
  grep -qE "^([^$].*)?$name\.cs[(:]$line\b|^$line .*// bug" <<<"$found" || fail "nothing names line $line of $name.cs"
done
