#!/usr/bin/env bash
# Plain install(TARGETS ... EXPORT) and CPack ship all that programs and libraries need.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

mkdir producer consumer
cd producer
c_main app
cat >Blur.cs <<'END'
public class Blur
{
    public static int Step() => 3;
    [Hybridizer.Runtime.CUDAImports.EntryPoint] public static void Run(int[] values) => values[0] += Step();
}
END
echo 'int unrelated(void) { return 0; }' >archive.c
# shellcheck disable=SC2016
project 'set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")' \
  "hybridizer_add_kernels(blur SOURCES Blur.cs FLAVORS OMP)" \
  "set_target_properties(blur PROPERTIES VERSION 1.2.3 SOVERSION 1)" \
  "add_subdirectory(empty)" "hybridizer_add_kernels(archive SOURCES Program.cs FLAVORS OMP)" \
  "add_executable(app main.c)" "hybridizer_add_kernels(app SOURCES Program.cs FLAVORS OMP)" \
  "hybridizer_add_kernels(managed EXECUTABLE SOURCES Program.cs REFERENCES blur FLAVORS OMP)" \
  "hybridizer_add_kernels(private SOURCES Blur.cs FLAVORS OMP)" \
  "install(TARGETS blur archive app EXPORT all)" "install(TARGETS managed DESTINATION libexec COMPONENT tools)" \
  'install(FILES ${CMAKE_BINARY_DIR}/hybridizer-generated/archive/headers/archive_kernels.h TYPE INCLUDE)' \
  "install(EXPORT all NAMESPACE ours:: FILE OursConfig.cmake DESTINATION lib/cmake/Ours)" \
  "set(CPACK_PACKAGE_FILE_NAME ours)" "set(CPACK_PACKAGE_CONTACT nobody)" "include(CPack)"
mkdir empty
echo 'add_library(archive STATIC ../archive.c)' >empty/CMakeLists.txt
configure
build --parallel 2
configure
succeeds cmake --install build --prefix ../first
succeeds cmake --install build --prefix ../tools --component tools
holds build/install_manifest.txt bin/app_OMP.dll
succeeds cpack --config build/CPackConfig.cmake -G "TGZ;DEB" -B "$work/packages"
cd ..
rm -r producer
mv first moved

[[ -z $(find moved -name '*private*') ]] || fail "a target without an install rule was installed"
is_gone tools/bin
prints "result 11" tools/libexec/managed
prints "[libblur.so.1]" readelf -d moved/lib/libblur.so
# shellcheck disable=SC2016
says '[$ORIGIN/../lib]'

tar xf packages/ours.tar.gz
mkdir deb
(cd deb && ar x ../packages/ours.deb && tar xf data.tar.*)
for root in moved ours deb/usr; do
  prints "result 11" $root/bin/app
  prints "result 11" $root/libexec/managed
done

# Linking needs nothing of Hybridizer.
cd consumer
c_main archive
mv main.c static.c
c_main blur
project "find_package(Ours REQUIRED)" "add_executable(shared main.c)" "target_link_libraries(shared ours::blur)" \
  "add_executable(static static.c)" "target_link_libraries(static ours::archive ours::blur)"
edit CMakeLists.txt "find_package(Hybridizer REQUIRED)" ""
configure "-DOurs_DIR=$work/moved/lib/cmake/Ours"
build
prints "result 13" build/shared
prints "result 11" build/static

project "find_package(Ours REQUIRED)" \
  "hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs REFERENCES ours::blur FLAVORS OMP)"
edit Program.cs '+= 1' '+= 2 * Blur.Step()'
build
prints "result 16" build/bin/app
