#!/usr/bin/env bash
# Usage: lines.sh FLAVOR TRACED GATED   The flavor and a direct call print the lines in lines.txt, byte for byte.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
export HYBRIDIZER_FLAVOR=$1 LC_ALL=C
traced=$2 gated=$3
enter "lines-$1"

by_thread() { "$@" | sort -s -n -k2,2; }
messages() { by_thread "$@" | sed -E 's/ [A-Za-z]+\.cs\([0-9]+\)://'; }

for way in direct launch; do
  by_thread "$traced" $way formats stages strided >$way.txt
  diff -u "$here/lines.txt" $way.txt
done

# The id of a thread does not depend on how the grid is cut into blocks.
for shape in wide-blocks tall-blocks; do
  messages "$traced" launch $shape >log
  diff -u <(for id in {0..7}; do echo "[trace $id] at $((id % 4)), $((id / 4))"; done) log
done

HYBRIDIZER_OUTPUT_BYTES=8388608 "$traced" launch flood >flood.txt 2>log
says "Traced.Flood wrote more than a launch can hold"

messages "$gated" direct >direct.txt
diff -u - direct.txt <<'END'
evaluations: 2 on, 0 off
[trace 200] under an id of its own
[trace 256] on True
[trace 256] level 2
[trace 300] on True
[trace 300] level 2
END
messages "$gated" launch >launch.txt
diff -u direct.txt <(grep -v block launch.txt)
diff -u <(printf '%s\n' '[trace 200] block 1, thread 60' '[trace 260] block 1, thread 120') <(grep block launch.txt)
