#!/usr/bin/env bash
# add_subdirectory and FetchContent give the same command, and install nothing of Hybridizer's own.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_time
command -v git >/dev/null || skip "no git"
mkdir origin
cp -r "$repository"/{CMakeLists.txt,LICENSE,cmake-modules,docs,src,templates,tool} origin
git -C origin init --quiet --initial-branch main
git -C origin add .
git -C origin -c user.name=test -c user.email=test commit --quiet --message sources

c_program FLAVORS OMP
printf '%s\n' "hybridizer_add_kernels(managed EXECUTABLE SOURCES Program.cs FLAVORS OMP)" "install(TARGETS app)" \
  >>CMakeLists.txt
fetch="include(FetchContent)
FetchContent_Declare(Hybridizer GIT_REPOSITORY \"file://$work/origin\" GIT_TAG main)
FetchContent_MakeAvailable(Hybridizer)"
edit CMakeLists.txt "find_package(Hybridizer REQUIRED)" "$fetch"
configure
build --parallel 2
prints "result 11" build/app
prints "result 11" build/bin/managed
build_does_nothing
succeeds cmake --install build --prefix installed
[[ $(cd installed && echo */*) == "bin/app bin/app_OMP.dll bin/libhybridizer_runtime.so" ]] ||
  fail "too much or too little was installed: $(find installed)"

# The same folders, so that Hybridizer need not be compiled twice.
edit CMakeLists.txt "$fetch" "add_subdirectory(build/_deps/hybridizer-src _deps/hybridizer-build EXCLUDE_FROM_ALL)"
edit Program.cs '+= 1' '+= 2'
build --parallel 2
prints "result 12" build/app
prints "result 12" build/bin/managed
