#!/usr/bin/env bash
# hyb inspect lists a satellite's kernels and architectures, and tells whether it is stale.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

c_program FLAVORS OMP
echo "hybridizer_add_kernels(managed EXECUTABLE SOURCES Program.cs CUDA_ARCHITECTURES 90)" >>CMakeLists.txt
configure
build --parallel 2
if has_nvcc; then
  prints "Flavor: CUDA Architectures: sm_90 compute_90" hyb inspect build/bin/managed_CUDA.dll
fi
for satellite in build/app_OMP.dll build/bin/managed_OMP.dll; do
  prints "Stale: no" hyb inspect $satellite
  says "Flavor: OMP" "Program.Run(System.Int32[] values)"
  cp $satellite .
done
prints "Stale: unknown" hyb inspect app_OMP.dll

edit Program.cs '"result ' '"outcome '
build --parallel 2
for satellite in build/app_OMP.dll build/bin/managed_OMP.dll; do
  cp "${satellite##*/}" $satellite
  fails hyb inspect $satellite
  says "another build Stale: yes"
done
fails hyb inspect build/bin/managed.dll
says "is not a Hybridizer satellite"
