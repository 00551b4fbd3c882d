#!/usr/bin/env bash
# Quotes, commas, dollars and letters beyond ASCII in a path stay text in every command.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

folder="été, \$HOME (1)"
mkdir "$folder"
cd "$folder"
cp -a "$prefix" "prefix, \$PATH"
prefix="$PWD/prefix, \$PATH"
echo "class Extra;" >"a,b \$c #d.cs"
program "[[a,b \$c #d.cs]]" LINE_INFO CUDA_ARCHITECTURES 90-real
configure
build
prints "result 11" build/bin/app
build_does_nothing

# Ninja before 1.12 cannot read a quote in a depfile and builds each time, so this comes last.
echo "class Quoted;" >"it's.cs"
program "[[it's.cs]]" FLAVORS OMP
build
prints "result 11" build/bin/app
