#!/usr/bin/env bash
# Usage: hunt.sh BUILD SUBJECT FLAVOR Debug|Release FIRST_SEED COUNT   checks that many random kernels against .NET
#        hunt.sh BUILD SUBJECT FLAVOR Debug|Release reduce SEED        prints the smallest failing form of one
# BUILD is a finished build of Hybridizer, or an installation; the work is done in its folder hunt.
# SUBJECT is numbers, nests or heaps. The FLAVOR double is the CUDA driver's double, and needs a build with the tests.
# JOBS in the environment is the number of batches that are built at once, by default one for each processor.
# REPORT_LOOPS=ON also counts the kernels that got each kind of note.
set -euo pipefail
if (($# != 6)); then
  sed -n '2,7s/^# //p' "$0" >&2
  exit 2
fi
batch_size=64 # the seeds that share their types
build=$(realpath "$1") subject=$2 flavor=$3 configuration=$4
here=$(dirname "$(realpath "$0")")
work=$build/hunt/$subject-$flavor-$configuration-$5
notes=${REPORT_LOOPS:-OFF}
export build subject flavor configuration here work notes
export HYBRIDIZER_FLAVOR=${flavor/double/CUDA} OMP_WAIT_POLICY=passive CUDAARCHS=${CUDAARCHS:-native}

# Usage: compile FOLDER CMAKE_OPTION...
compile() {
  mkdir -p "$1"
  { cmake -S "$here/project" "-DCMAKE_PREFIX_PATH=$build" -B "$@" && cmake --build "$1"; } >"$1/build.log" 2>&1 &&
    return
  echo "FAIL to build: see $1/build.log"
  grep -m 5 -i error "$1/build.log"
  return 1
}

# Usage: check FOLDER [GPU_SLOT]
check() {
  compile "$1" "-DFLAVOR=${flavor/double/OMP}" "-DCMAKE_BUILD_TYPE=$configuration" "-DREPORT_LOOPS=$notes" || return
  awk -f "$here/notes.awk" "$1/Kernels.cs" "$1/build.log" >"$1.notes"
  local double=$build/tests/runtime
  case $flavor in
    double)
      LD_LIBRARY_PATH=$double/cuda-double HYBRIDIZER_OVERLAP=0 \
        "$here/../managed/on-double.sh" "$1/bin/check" "$double/bin/cuda_double_disguise"
      ;;
    # Each process takes gigabytes of the GPU's memory for its heap and stacks, so only some can run at once.
    CUDA) HYBRIDIZER_HEAP_BYTES=$((1 << 30)) flock "$work/slot${2:-0}" "$1/bin/check" ;;
    *) "$1/bin/check" ;;
  esac
}

# Usage: batch FIRST_SEED COUNT GPU_SLOT. Only the folder of a batch that fails is kept.
batch() {
  mkdir -p "$work/$1"
  "$work/writer/bin/write" write "$subject" "$work/$1/Kernels.cs" "$1" "$2" &&
    check "$work/$1" "$3" && rm -r "${work:?}/$1"
}
export -f compile check batch

rm -rf "$work"
compile "$work/writer" -DCMAKE_BUILD_TYPE=Release
if [[ $5 == reduce ]]; then
  mkdir -p "$work/$6"
  exec "$work/writer/bin/write" reduce "$subject" "$work/$6/Kernels.cs" "$6" bash -c 'check "$@"' check "$work/$6"
fi

if [[ $notes != OFF ]]; then
  trap 'sort "$work"/*.notes | uniq -c | sort -k 2,2 -k 1,1nr' EXIT
fi
for ((first = $5, end = $5 + $6; first < end; first = next)); do
  next=$(((first / batch_size + 1) * batch_size))
  echo "$first $(((next < end ? next : end) - first)) $((first / batch_size % 8))"
done | xargs -L 1 -P "${JOBS:-$(nproc)}" bash -c 'batch "$@"' batch 2>&1 |
  awk -v all="$6" '/^hybridizer: warning HYB0207/ { next } # heap programs have wrong directions on purpose
    /^[0-9]+ passed, / { passed += $1; launches += $5; threw += $9; next } { print; fflush() }
    END { printf "%d of %d passed; %d launches, of which %d threw\n", passed, all, launches, threw }
    END { exit passed != all }'
