#!/usr/bin/env bash
# A project that runs the tool with the old options gets the files for its own nvcc. Without that target, the package
# builds its satellites.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

build_old_project
says "Flavors: CUDA OMP"
is_gone bin/Debug/old_OMP.dll
exists generated-sources/hybridizer.generated.cpp
holds generated-sources/hybridizer.wrappers.cu Program.cs

sed -i '/<Target /,/<\/Target>/d' old.csproj
build -p:HybridizerBuiltins=mine.builtins
prints "OMP is right" bin/Debug/old

succeeds dotnet tool install Hybridizer --version 4.1.0 --tool-path tools
prints "Flavors: CUDA OMP" tools/hybridizer --display-license-details
translate() { tools/hybridizer --dll-fullpaths bin/Debug/old.dll "$@"; }
fails translate --flavors "CUDA;HIP"
says "the flavor 'HIP' is not supported"
fails translate --lines-per-file 1000
says "unknown option '--lines-per-file'"

succeeds translate --working-directory new --no-legacy-files
exists new/old_CUDA.cu
is_gone new/hybridizer.{include,wrappers.cu,generated.cpp}

echo damaged >bin/Debug/old.dll
fails translate
is_gone generated-sources/hybridizer.{include,wrappers.cu,generated.cpp}
