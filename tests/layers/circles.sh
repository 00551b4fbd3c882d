#!/usr/bin/env bash
# Usage: circles.sh REPOSITORY
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
check() { awk -f "$here/source.awk" -f "$here/circles.awk" "$@"; }

planted=$(mktemp -d)
trap 'rm -rf "$planted"' EXIT
cd "$planted"
echo '#include "callee.h"' >caller.c
echo 'void serve(void) {' >>caller.c
printf '%s\n' 'void help(void) {' '  serve();' >callee.c
found=$(check <(echo) "$PWD"/call*.c || true)
[[ $found == *"includes callee.h"* && $found == *"uses serve"* ]] || { echo "a planted circle gave: $found"; exit 1; }

cd "$OLDPWD"
cd "$1"
mapfile -t files < <(find src tool -name '*.[ch]' | sort)
check "$here/circles.txt" "${files[@]}"
