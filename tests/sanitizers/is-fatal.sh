#!/bin/sh
# Usage: is-fatal.sh REPORT COMMAND...   The command must fail, and say that.
report=$1
shift
output=$("$@" 2>&1)
status=$?
printf '%s\n' "$output"
[ "$status" -ne 0 ] && printf '%s\n' "$output" | grep -qF "$report"
