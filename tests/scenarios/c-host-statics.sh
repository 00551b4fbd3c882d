#!/usr/bin/env bash
# A C program's kernels have statics, print and throw as they do in .NET, and never see the values of an earlier build.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cp "$repository"/tests/host/statics/* .
project "hybridizer_add_kernels(statics SOURCES Kernels.cs FLAVORS OMP)" \
  "hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs REFERENCES statics FLAVORS OMP)" \
  "add_executable(host main.c)" "target_link_libraries(host statics)"
configure "-DHYBRIDIZER_CXX=$repository/tests/support/quick-cxx.sh"
build
succeeds build/bin/app
mv "$log" dotnet.log

# Without the pool a CPU flavor works on a copy of each buffer, as a GPU does.
for pool in 1 0; do
  HYBRIDIZER_POOL=$pool succeeds build/host
  diff dotnet.log "$log" || fail "C and .NET differ"
done
build_does_nothing

edit Kernels.cs '["XL"] = 40' '["XL"] = 50'
build --target host
succeeds strip build/bin/statics_OMP.dll
prints "51 True False" build/host
