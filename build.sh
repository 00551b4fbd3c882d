#!/usr/bin/env bash
# Sets up what is missing, then builds Hybridizer. Plain `cmake --preset release` works too, once the tools are there.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tool/setup.sh
source "$root/tool/setup.sh"
# shellcheck source=tool/package.sh
source "$root/tool/package.sh"

usage() {
  cat <<'END'
Usage:
  ./build.sh demo            build, then run example-project (on the CPU if there is no GPU)
  ./build.sh test [ARG...]   build, then run the tests; the arguments go to ctest
  ./build.sh test --all ...  the same, with the slowest compilations too
  ./build.sh test --windows ...  build for Windows with MinGW, then run those tests under Wine
  ./build.sh test --packages  make the packages, then use them on Linux and under Wine
  ./build.sh install DIR     build, then install into DIR
  ./build.sh package DIR     write the NuGet packages, and archives for Linux and Windows, to DIR
  eval "$(./build.sh env)"   put the tools that were found or fetched, and hyb, on PATH

Missing system packages come from apt. A missing .NET SDK goes into .tools/. If micromamba or conda is there,
so do SDK 8 for an installation, and another SDK, another CMake, CUDA 12 and ASP.NET Core for the tests.
END
}

# Configures a preset, with any further arguments, and builds it.
# The other SDK, where there is one, widens what the libraries can serve.
build() {
  local second
  second=$(find_dotnet "$(other_dotnet_version)") || true
  (cd "$root" &&
    cmake --preset "$1" "-DHYBRIDIZER_DOTNET=$DOTNET_ROOT/dotnet" \
      "-DHYBRIDIZER_SECOND_DOTNET=${second:+$second/dotnet}" "${@:2}" &&
    cmake --build --preset "$1")
}

run_demo() {
  local folder=$root/build/example-project program
  set_up
  build release
  cmake -S "$root/example-project" -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    "-DHybridizer_DIR=$root/build/lib/cmake/Hybridizer" "-DHYBRIDIZER_DOTNET=$DOTNET_ROOT/dotnet"
  cmake --build "$folder"
  for program in mandelbrot reduction vector-add; do
    say "running $folder/bin/$program"
    (cd "$folder" && "bin/$program")
  done
}

run_tests() {
  local short=ON
  if [[ ${1:-} == --all ]]; then
    short=OFF
    shift
  fi
  set_up libcmocka-dev gdb git clang
  need_packages libclang-rt-dev libomp-dev
  compgen -G '/usr/lib/mono/gac/Mono.Cecil/0.11*' >/dev/null || (need_packages libmono-cecil-private-cil) ||
    say "could not get Mono.Cecil, so the test that needs it will be skipped"
  (need_packages libopenmpi-dev curl) || say "could not get Open MPI and curl, so two examples may be skipped"
  want_dotnet "$(other_dotnet_version)" "the tests that need it will be skipped"
  # The other supported releases arrive while the build runs.
  local cmake_version=4
  if [[ $(cmake --version) != "cmake version 3."* ]]; then cmake_version=3.25; fi
  local second_cmake=$tools/cmake-$cmake_version/bin/cmake second_nvcc=$tools/cuda-12/bin/nvcc
  {
    fetch_for_tests "$second_cmake" "cmake=$cmake_version"
    fetch_for_tests "$second_nvcc" cuda-nvcc-impl=12.6 cuda-cudart-static=12.6
    want_aspnetcore
  } &
  trap wait EXIT
  build test "-DHYBRIDIZER_TEST_SHORT=$short" "-DHYBRIDIZER_SECOND_CMAKE=$second_cmake" \
    "-DHYBRIDIZER_SECOND_NVCC=$second_nvcc"
  wait
  cd "$root"
  ctest --preset test --parallel "$(nproc)" "$@"
}

build_for_wine() {
  local wine=("$root/tests/windows/support/wine.sh" "$root/build-wine")
  set_up wine wine64 clang
  set_up_windows "dotnet-sdk=$preferred_dotnet_version" llvm-openmp icu
  "${wine[@]}" --start
  # shellcheck disable=SC2064 # the array is gone by then
  trap "${wine[*]@Q} --stop" EXIT
  build wine
}

run_windows_tests() {
  build_for_wine
  cd "$root"
  ctest --preset wine --parallel "$(nproc)" "$@"
}

# Their Windows half is that of the tests under Wine, which saves a build.
run_package_tests() {
  build_for_wine
  make_packages "$root/build-package/tested" "$root/build-wine"
  local outside
  outside=$(mktemp --directory)
  TEST_ROOT=$outside "$root/tests/windows/packages.sh" "$root/build-wine" "$root/build-package/tested"
  rm -rf "$outside"
}

run_package() {
  [[ $(uname -m) == x86_64 ]] || die "the packages are made on x86-64"
  set_up
  want_dotnet 8 "the packages serve only later versions"
  set_up_windows
  build windows-cross
  make_packages "$1" "$root/build-windows"
}

run_install() {
  local prefix
  prefix=$(realpath --canonicalize-missing -- "$1")
  set_up
  want_dotnet 8 "this installation may serve only later versions"
  build release
  if [[ -w $(nearest_existing "$prefix") ]]; then
    cmake --install "$root/build" --prefix "$prefix"
  else
    as_root "$(command -v cmake)" --install "$root/build" --prefix "$prefix"
  fi
  say "installed. Put $prefix/bin on PATH, then start with: hyb new hello"
}

nearest_existing() {
  if [[ -e $1 ]]; then echo "$1"; else nearest_existing "$(dirname "$1")"; fi
}

print_environment() {
  use_tools || die "there is no .NET SDK yet; run './build.sh demo' first"
  local folder
  for folder in "$root/build-test/bin" "$root/build/bin"; do
    if [[ -x $folder/hyb ]]; then PATH=$folder:$PATH; fi
  done
  printf 'export DOTNET_ROOT=%q PATH=%q\n' "$DOTNET_ROOT" "$PATH"
}

case "${1:-}:$#" in
demo:1) run_demo ;;
test:*)
  case ${2:-} in
  --windows) run_windows_tests "${@:3}" ;;
  --packages) run_package_tests ;;
  *) run_tests "${@:2}" ;;
  esac
  ;;
install:2) run_install "$2" ;;
package:2) run_package "$2" ;;
env:1) print_environment ;;
--help:1 | -h:1) usage ;;
*)
  usage >&2
  exit 2
  ;;
esac
