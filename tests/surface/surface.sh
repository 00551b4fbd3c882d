#!/usr/bin/env bash
# Usage: surface.sh check|refresh DOTNET LISTER LIBRARY
# Lists what users depend on, and compares that with lists/ or writes it there.
set -euo pipefail
export LC_ALL=C
mode=$1 dotnet=$2 lister=$3 library=$4
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# What a Perl-style pattern matches in files or folders. It fails if there is nothing.
matches() {
  grep -rohP --exclude-dir=obj --exclude-dir=bin -- "$@" | sort -u
}

# Headers without their comments, includes and layout: a line for each declaration, field, constant and macro.
declarations() {
  cat "$@" | sed -zE 's@/\*([^*]|\*+[^*/])*\*+/@@g; s/\\\n//g' | grep -v '^#include' |
    sed -zE 's/([,(])\s*\n\s*([a-z]|Hyb)/\1 \2/g' | sed -E 's/\s+/ /g; s/^ //; s/ $//; /^$/d'
}

list_managed() {
  "$dotnet" exec "$lister" "$library"
}

list_c() {
  declarations src/host/types.h src/runtime/include/hybridizer/{runtime,hosts}.h
}

# Satellites are stored data, so a change to these layouts needs a new version.
list_manifest() {
  matches 'HYB_MANIFEST_VERSION \d+' src/device/hybridizer/manifest.h
  local header
  for header in manifest.h manifest_records.h formulas.h launch.h fault.h cub_call.h; do
    echo "$header $(declarations "src/device/hybridizer/$header" | tr -d ' \n' | cksum)"
  done
}

list_cmake() {
  matches '^(function|macro)\(\Khybridizer\w+' cmake-modules | sed 's/^/command /'
  local kind
  for kind in single several; do
    grep -zoP "set\($kind \K[^)]+" cmake-modules/HybridizerKernels.cmake | tr -s ' \n\0' '\n' | sort |
      sed "s/^/keyword, $kind: /"
  done
  matches 'PARSE_ARGV 1 arg "\K[^"]+' cmake-modules/HybridizerKernels.cmake | sed 's/^/keyword, alone: /'
  matches '\bHYBRIDIZER_[A-Z_]+|(\$\{|_resolve_values\(\w+ )\KHybridizer[A-Z]\w+' cmake-modules | sed 's/^/name /'
  matches '^(option|set)\(\KHYBRIDIZER_\w+(?= ")(?!.*_DIR\})' CMakeLists.txt | sed 's/^/option /'
}

list_msbuild() {
  matches '(\$\(|@\(|<|Name=")\KHybridizer[A-Z]\w+' src/msbuild/build
}

# From the parsers, since --help leaves out those of Hybridizer 3.
list_flags() {
  local flag='"\K--?[a-z][a-z-]*(?=")'
  matches "$flag" src/transcoder/command_line.c | sed 's/^/hybridizer /'
  matches "$flag|\(command, \"\K[a-z-]+" tool/hyb.c src/hyb/commands/trace_diff.c | sed 's/^/hyb /'
}

list_environment() {
  matches '"\KHYBRIDIZER_[A-Z_]+(?=")' src tool
}

list_diagnostics() {
  tr -d ' \n' <src/support/diagnostic_table.c | grep -oP '"\KHYB\d+",SEVERITY_\w+' |
    sed 's/",SEVERITY_/ /' | sort
}

found=$(mktemp -d)
trap 'rm -rf "$found"' EXIT
for part in managed c manifest cmake msbuild flags environment diagnostics; do
  "list_$part" >"$found/$part.txt"
done

if [[ $mode == refresh ]]; then
  cp "$found"/*.txt tests/surface/lists
elif ! diff -u tests/surface/lists "$found"; then
  echo "The public surface has changed. If that is meant, build the target refresh_surface and commit the lists."
  echo "A changed layout in manifest.txt also needs a new HYB_MANIFEST_VERSION."
  exit 1
fi
