#!/bin/sh
# Usage: on-double.sh PROGRAM DISGUISE ARGUMENT...
# Runs a copy of a program whose CUDA satellite is its OMP one in disguise, for the double of the driver.
set -eu
program=$1
disguise=$2
shift 2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
from=$(dirname "$program")
copy=$folder/$(basename "$program")
cp "$program" "$program.dll" "$program.runtimeconfig.json" "${program}_OMP.dll" \
  "$from/Hybridizer.Runtime.CUDAImports.dll" "$from/libhybridizer_runtime.so" "$folder"
"$disguise" "${copy}_OMP.dll" >"${copy}_CUDA.dll"
"$copy" "$@"
