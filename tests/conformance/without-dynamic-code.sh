#!/bin/sh
# Usage: without-dynamic-code.sh FLAVOR PROGRAM CASE...
# Runs the cases in a copy of the program that has the configuration which DynamicCodeSupport=false gives.
set -eu
flavor=$1
program=$2
shift 2
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cp "$program" "$program.dll" "$program.pdb" "$program"_*.dll "$folder"
cp "${program%/*}/Hybridizer.Runtime.CUDAImports.dll" "${program%/*}/libhybridizer_runtime.so" "$folder"
copy=$folder/${program##*/}
switch='"System.Runtime.CompilerServices.RuntimeFeature.IsDynamicCodeSupported": false'
sed "s/\"runtimeOptions\": {/& \"configProperties\": { $switch },/" "$program.runtimeconfig.json" \
  >"$copy.runtimeconfig.json"
grep -qF "$switch" "$copy.runtimeconfig.json"
"$(dirname "$0")/run-cases.sh" "$flavor" "$copy" "$@"
