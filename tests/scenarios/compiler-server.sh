#!/usr/bin/env bash
# The server that the C# compiler leaves behind keeps no lock of the build that started it, and a build can do without.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

# A server belongs to one file of the compiler, so this SDK has none yet.
cp -Rs "$SCENARIO_DOTNET" sdk
for file in sdk/dotnet sdk/sdk/*/Roslyn/bincore/csc.dll; do cp --remove-destination "$(realpath "$file")" "$file"; done
has_server() {
  local compiler
  for compiler in sdk/sdk/*/Roslyn/bincore/csc.dll; do
    grep -q "/hyb-.*\.$(stat --format '%i %Z' "$compiler" | xargs printf %x.%x)$" /proc/net/unix && return
  done
}

program FLAVORS OMP
configure "-DHYBRIDIZER_DOTNET=$work/sdk/dotnet"
UseSharedCompilation=false build
prints "result 11" build/bin/app
if has_server; then fail "a server was started"; fi

edit Program.cs '[10]' '[20]'
succeeds flock lock cmake --build build
prints "result 21" build/bin/app
has_server || fail "no server was started"
succeeds flock --nonblock lock true
