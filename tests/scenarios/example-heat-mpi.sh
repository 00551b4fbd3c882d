#!/usr/bin/env bash
# A copy of the heat solver gives the same bits on one, two and three ranks, and they are those of a plain loop.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

[[ $(mpicc --showme:version 2>&1) == *"Open MPI"* ]] || skip "no Open MPI"
# The ranks stay on this machine: no remote shell, shared memory between them, and loopback to mpirun.
export OMPI_MCA_plm_rsh_agent=false OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm
export OMPI_MCA_oob_tcp_if_include=lo HWLOC_COMPONENTS=-gl
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1

cp "$repository"/examples/heat-mpi/{CMakeLists.txt,*.cs,ranks.c} .
configure "-DCMAKE_CUDA_ARCHITECTURES=${SCENARIO_CUDA_ARCHITECTURES//,/;}"
build
does_not_say warning

# An odd size makes the strips unequal, and in this many steps heat crosses every border.
size=31 steps=100
hottest=$(awk -v "n=$size" -v "steps=$steps" 'BEGIN {
  for (y = 0; y < n; y++) for (x = 0; x < n; x++) {
    if (sqrt((x - 0.4 * n) ^ 2 + (y - 0.45 * n) ^ 2) < 0.15 * n) t[y, x] = 100
    if (sqrt((x - 0.7 * n) ^ 2 + (y - 0.7 * n) ^ 2) < 0.1 * n) t[y, x] = 60
  }
  while (steps--) {
    for (y = 0; y < n; y++) for (x = 0; x < n; x++)
      u[y, x] = t[y, x] + 0.2 * (t[y - 1, x] + t[y + 1, x] + t[y, x - 1] + t[y, x + 1] - 4 * t[y, x])
    for (cell in u) t[cell] = u[cell]
  }
  for (cell in u) if (u[cell] > most) most = u[cell]
  printf "%.6f", most
}')

# Usage: solve FLAVOR RANKS
solve() {
  HYBRIDIZER_FLAVOR=$1 succeeds timeout 60 mpirun --host "localhost:$2" --bind-to none -n "$2" \
    build/bin/heat "$1-$2.bin" $size $steps
  says "rank $(($2 - 1)) of $2: $1" "hottest cell $hottest after"
  succeeds cmp OMP-1.bin "$1-$2.bin"
}

for ranks in 1 2 3; do solve OMP $ranks; done
(($(wc -c <OMP-1.bin) == size * size * 8)) || fail "the file does not hold the whole plate"
if has_gpu; then solve CUDA 2; fi
