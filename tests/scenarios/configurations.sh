#!/usr/bin/env bash
# Debug and Release never share a satellite.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

export CMAKE_GENERATOR="Ninja Multi-Config"
c_program FLAVORS OMP
echo "install(TARGETS app)" >>CMakeLists.txt
edit Program.cs 'values[0] += 1;' $'\n#if DEBUG\nvalues[0]++;\n#endif\nvalues[0]++;'
configure "-DCMAKE_CONFIGURATION_TYPES=Debug;Release"
build --config Debug
build --config Release
build_does_nothing --config Debug
prints "result 12" build/Debug/app
prints "result 11" build/Release/app
succeeds cmake --install build --config debug --prefix installed
prints "result 12" installed/bin/app
succeeds cmake --install build --config Release --prefix released
prints "result 11" released/bin/app

# shellcheck disable=SC2016
echo 'set_property(TARGET app PROPERTY RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_BINARY_DIR}/both>)' >>CMakeLists.txt
echo 'set_property(TARGET app PROPERTY OUTPUT_NAME app$<CONFIG>)' >>CMakeLists.txt
fails run_build --config Debug
says "two configurations have the output folder"

edit CMakeLists.txt 'OUTPUT_NAME app$<CONFIG>' "DEBUG_POSTFIX _d"
build --config Release
build --config Debug
prints "result 12" build/both/app_d
prints "result 11" build/both/app
