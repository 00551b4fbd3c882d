#!/usr/bin/env bash
# Usage: on-gpu.sh BUILD_FOLDER PROGRAM.dll [ARG...]
# Runs a program that was built on Linux, with its CUDA satellite as it is, on Windows' .NET and the Windows runtime.
# They reach this machine's GPU through a forwarding nvcuda.dll. Needs winegcc: the packages wine64-tools and libwine-dev.
program=$(realpath "$2")
# shellcheck source=tests/windows/support/support.sh
source "$(dirname "$0")/support/support.sh"

options=(-I"$tests/../src/runtime" "$tests/windows/support/forward_driver.c")
cc -E -P -DLIST_EXPORTS "${options[@]}" | grep -oP 'EXPORT \K\w+' | sed 's/.*/@ stdcall &() forward_&/' >nvcuda.spec
cc -c -O2 -fPIC "${options[@]}"
winegcc -shared forward_driver.o nvcuda.spec -o nvcuda.dll
mv nvcuda.dll.so nvcuda.dll
cp "${program%/*}"/*.{dll,json} "$build/lib/hybridizer/libhybridizer_runtime.dll" .
windows dotnet "${program##*/}" "${@:2}"
