#!/usr/bin/env bash
# Usage: footprints.sh PROGRAM DISGUISE
set -euo pipefail
here=$(dirname "$0")
if ! log=$(HYBRIDIZER_VERBOSE=1 HYBRIDIZER_OVERLAP=0 "$here/../managed/on-double.sh" "$1" "$2" CUDA 2>&1); then
  echo "$log"
  exit 1
fi
sed -n "s/^hybridizer: of '/'/p" <<<"$log" | diff -u "$here/footprints.txt" -
