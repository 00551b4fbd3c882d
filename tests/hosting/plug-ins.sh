#!/bin/sh
# Usage: plug-ins.sh HOST DISGUISE DRIVER_FOLDER CMAKE OPTION...
# Builds two versions of a plug-in, and has PlugIns.cs load them: on the CPU, and on the double of the driver.
set -eu
host=$1 disguise=$2 driver=$3 cmake=$4
shift 4
source=$(cd "$(dirname "$0")/effect" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for version in FIRST SECOND; do
  "$cmake" -S "$source" -B build -DVERSION=$version "$@" >log
  "$cmake" --build build >log || { cat log && exit 1; }
  cp -r build/bin $version
done
"$host" FIRST SECOND

echo "== on the driver's double"
mkdir host
cp "$host" "$host".* "$host"_* "$(dirname "$host")"/Hybridizer.*.dll "$(dirname "$host")"/*.so host
for satellite in host/*_OMP.dll FIRST/*_OMP.dll SECOND/*_OMP.dll; do
  "$disguise" "$PWD/$satellite" >"${satellite%OMP.dll}CUDA.dll"
done
HYBRIDIZER_FLAVOR=CUDA HYBRIDIZER_OVERLAP=0 LD_LIBRARY_PATH=$driver host/plugins FIRST SECOND

echo "== a host without Hybridizer, and files as packages lay them out"
rm host/Hybridizer.* host/*.so host/*_*.dll
runtimes=FIRST/runtimes/linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
mkdir -p "$runtimes/native" "$runtimes/nativeassets/net8.0"
mv FIRST/*.so "$runtimes/native"
mv FIRST/*_OMP.dll "$runtimes/nativeassets/net8.0"
host/plugins FIRST SECOND --load-from
