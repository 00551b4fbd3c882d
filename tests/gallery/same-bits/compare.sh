#!/usr/bin/env bash
# Usage: compare.sh FLAVOR DEBUG_PROGRAM RELEASE_PROGRAM
set -euo pipefail
export HYBRIDIZER_FLAVOR=$1
debug=$("$2")
release=$("$3")
[[ $debug == *sums* ]]
diff <(echo "$debug") <(echo "$release")
