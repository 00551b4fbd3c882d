#!/usr/bin/env bash
# Another release of CMake builds and installs the same projects.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

[[ -x $SCENARIO_SECOND_CMAKE ]] || skip "HYBRIDIZER_SECOND_CMAKE names no program"
ln -s "$SCENARIO_ROOT/the prefix" .
for scenario in c-host configurations debugging-options installed-consumers; do
  SCENARIO_ROOT=$work SCENARIO_NVCC=OFF SCENARIO_CMAKE_FOLDER=${SCENARIO_SECOND_CMAKE%/*} \
    succeeds bash "$support/../$scenario.sh"
done
# CMake keeps some symbolic links in its own path.
succeeds test "$(sed -n 's/^CMAKE_COMMAND:INTERNAL=//p' c-host/build/CMakeCache.txt)" -ef "$SCENARIO_SECOND_CMAKE"
