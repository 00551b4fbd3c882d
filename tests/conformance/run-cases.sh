#!/bin/sh
# Usage: run-cases.sh FLAVOR PROGRAM CASE...
# Runs the cases in one process, since starting .NET costs more than most of them do. After a failure each runs in a
# process of its own, which names one that crashes or hangs, and shows whether it fails only after others.
flavor=$1
program=$2
shift 2
run() { timeout "$limit" "$(dirname "$0")/../support/with-sanitizers.sh" "$flavor" "$program" "$flavor" "$@"; }

limit=240
run "$@" && exit
echo "== the exit status was $?; now one case at a time"
limit=120
for name; do
  output=$(run "$name" 2>&1) || printf '== %s fails on its own, with the status %s\n%s\n' "$name" $? "$output"
done
exit 1
