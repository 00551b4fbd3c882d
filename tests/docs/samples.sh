#!/usr/bin/env bash
# Builds the samples and runs them on OMP. The files in frames/ hold what a sample leaves out, and check its result.
# There, a comment "sample: PAGE#ANCHOR.N.LANGUAGE" stands for the N-th block of that language under that heading.
# shellcheck source=support/pages.sh
source "$(dirname "$0")/support/pages.sh"

frames=$repository/tests/docs/frames
mkdir project
for frame in "$frames"/*; do
  name=${frame##*/}
  while IFS= read -r line; do
    if [[ $line =~ sample:\ ([^ ]+) ]]; then cat "blocks/${BASH_REMATCH[1]}"; else printf '%s\n' "$line"; fi
  done <"$frame" >"project/${name%.in}"
done

# A block may also quote a file that other tests build.
unindented() { sed 's/^ *//' "$@"; }
built=$'\n'$(unindented project/* "$repository"/tests/gallery/bugs/*.cs "$repository"/templates/app/*.cs \
  "$repository"/tests/transcoder/cases/LoopKernel.{cs,golden} \
  "$repository"/tests/msbuild/support/languages/app/Main.fs)$'\n'
for block in blocks/*; do
  [[ $block == *.@(sh|text) || $block == blocks/debugging.md#*.console ]] ||
    [[ $built == *$'\n'"$(unindented "$block")"$'\n'* ]] ||
    fail "nothing builds ${block#blocks/}; give it a place in tests/docs/frames"
done

cd project
configure -DHYBRIDIZER_NVCC=OFF
succeeds cmake --build build
prints DONE build/bin/hello
prints "11 22 33 then 21 42 63" build/app
succeeds cmake --install build --prefix installed
prints "viewer 4" installed/bin/viewer
LD_LIBRARY_PATH=$(dirname installed/lib*/libblur.so) prints "tool 4" installed/bin/tool

succeeds dotnet build Samples.csproj
prints "all samples hold" bin/Debug/Samples
