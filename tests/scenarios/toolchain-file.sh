#!/usr/bin/env bash
# A packager's build: a toolchain file, absolute install folders and DESTDIR. Another processor is refused.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cat >toolchain.cmake <<END
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR $(uname -m))
set(CMAKE_FIND_ROOT_PATH "$work/sysroot")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM ONLY)
set(CMAKE_CROSSCOMPILING_EMULATOR false)
END
c_main blur
project "include(GNUInstallDirs)" "hybridizer_add_kernels(blur SOURCES Program.cs FLAVORS OMP)" \
  "add_executable(app main.c)" "target_link_libraries(app blur)" "install(TARGETS app blur EXPORT all)" \
  "install(EXPORT all DESTINATION /elsewhere/cmake)"
options=(--toolchain toolchain.cmake "-DCMAKE_MAKE_PROGRAM=$(command -v ninja)" "-DCMAKE_C_COMPILER=$(command -v cc)")
configure "${options[@]}" -DCMAKE_INSTALL_LIBDIR=/elsewhere/lib -DCMAKE_INSTALL_INCLUDEDIR=/elsewhere/include \
  -DCMAKE_INSTALL_PREFIX=/ours
build
DESTDIR=$work/staged succeeds cmake --install build
rm -r build
exists staged/elsewhere/include/blur_kernels.h
holds staged/elsewhere/cmake/all.cmake 'INTERFACE_INCLUDE_DIRECTORIES "/elsewhere/include"'
LD_LIBRARY_PATH=staged/elsewhere/lib prints "result 11" staged/ours/bin/app

edit toolchain.cmake "$(uname -m)" riscv64
fails run_cmake "${options[@]}"
says "this build is for Linux on 'riscv64'"
