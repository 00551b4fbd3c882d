#!/usr/bin/env bash
# Usage: build.sh CMAKE_FOLDER BUILD_TREE CONFIGURATION NVCC
# Installs the package, and builds a copy of bugs/ with it in $GALLERY_WORK. What each build says is kept for replay.sh.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PATH="$1:$PATH" CMAKE_GENERATOR=Ninja CMAKE_PREFIX_PATH=$GALLERY_WORK/prefix CUDAARCHS=${CUDAARCHS:-native}
rm -rf "${GALLERY_WORK:?}"
cp -r "$here/bugs" "$GALLERY_WORK"
cd "$GALLERY_WORK"
cmake --install "$2" --config "$3" --prefix prefix >/dev/null

nvcc=OFF
if [[ -x $4 ]] && "$here/../with-gpu.sh" true; then nvcc=$4; fi

build() {
  cmake -B "$@" "-DHYBRIDIZER_DOTNET=$DOTNET_ROOT/dotnet" "-DHYBRIDIZER_NVCC=$nvcc" >/dev/null
  cmake --build "$1" 2>&1 | tee "$1.log"
}

build build -DHybridizerTraceLevel=1 -DHybridizerEmitLineInfo=ON
build debug -DHybridizerTraceLevel=1 -DHybridizerEmitLineInfo=ON -DCMAKE_BUILD_TYPE=Debug
build checked -DHybridizerCheckSharedMemory=ON -DHybridizerHints=ON
