#!/usr/bin/env bash
# Usage: growth.sh SIZE...   Translates each shape at each size, and prints the transcoder's processor time.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
# shellcheck source=tests/limits/shapes.sh
source "$here/shapes.sh"
enter growth

printf '%-12s %8s %8s %8s\n' shape size seconds MiB
for shape in "${shapes[@]}"; do
  for size in "$@"; do
    "shape_$shape" "$size" >Case.cs
    compile Case Case.cs
    # A size may be past a limit. The message then stands above its row.
    env time -q -f '%U %S %M' -o cost "$TEST_TRANSCODER" --dll-fullpaths Case.dll --no-legacy-files \
      --working-directory out || true
    awk -v shape="$shape" -v size="$size" '{ printf "%-12s %8d %8.2f %8d\n", shape, size, $1 + $2, $3 / 1024 }' cost
  done
done
