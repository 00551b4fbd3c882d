#!/usr/bin/env bash
# Usage: check.sh REPOSITORY
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
mapfile -t files < <(find src tool -type f -regex '.*\.\(c\|h\|cpp\|hpp\|cu\|cuh\|def\)' | sort)
awk -f "$here/check.awk" "$here/layers.txt" "${files[@]}"
