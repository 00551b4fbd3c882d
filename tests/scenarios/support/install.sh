#!/usr/bin/env bash
# Installs the package for the scenarios, then moves it, so that each of them also shows that it is relocatable.
set -euo pipefail
rm -rf "${SCENARIO_ROOT:?}"
"$SCENARIO_CMAKE_FOLDER/cmake" --install "$SCENARIO_BUILD" --config "$SCENARIO_CONFIG" --prefix "$SCENARIO_ROOT/before"
mv "$SCENARIO_ROOT/before" "$SCENARIO_ROOT/the prefix"
