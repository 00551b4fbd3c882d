#!/usr/bin/env bash
# However little space a build has, it says so and leaves no stale or partial satellite, and the next one recovers.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

if [[ -z ${HAS_OWN_MOUNTS:-} ]]; then
  mkdir trial
  unshare --map-root-user --mount mount -t tmpfs none trial || skip "this user cannot mount a file system of its own"
  HAS_OWN_MOUNTS=1 exec unshare --map-root-user --mount bash "$0"
fi
mkdir build
mount -t tmpfs -o size=16m none build

program FLAVORS OMP
configure
build

# Only hyb gets the full disk: how Ninja fares with its own logs is not ours to test.
step=1 failures=0
for kibibytes in 0 24 72; do
  edit Program.cs "+= $step" "+= $((++step))"
  # What a build removes or replaces would make room.
  mkdir "build/kept-$step"
  cp -al build/bin "$generated" "build/kept-$step"
  head --bytes $((kibibytes * 1024)) /dev/zero >build/room
  fails cp /dev/zero build/filler
  rm build/room
  if hyb --build-plan "$generated.plan" >"$log" 2>&1; then
    prints "result 1$step" build/bin/app
  else
    failures=$((failures + 1))
    grep -qi "no space" "$log" || fail "the cause is not named"
    is_gone build/bin/app_OMP.dll
  fi
  is_gone build/bin/*partial
  rm build/filler
  build
  prints "result 1$step" build/bin/app
done
((failures >= 2)) || fail "only $failures builds ran out of space"
