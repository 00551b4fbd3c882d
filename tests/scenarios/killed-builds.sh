#!/usr/bin/env bash
# A build that is killed at any step leaves no stale satellite, and the next one recovers.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

# A compiler that, when the file `kill-at` names one of its arguments, leaves half of its output and kills hyb. With the
# file `linger` it outlives hyb instead, and writes its output late.
cat >cxx <<END
#!/usr/bin/env bash
$(command -v c++) "\$@" || exit
[[ -f "$work/kill-at" && " \$* " == *" \$(<"$work/kill-at") "* ]] || exit 0
rm "$work/kill-at"
output=\${*: -1}
if [[ -f "$work/linger" ]]; then
  exec >/dev/null 2>&1
  mv "\$output" "$work/late"
  kill -KILL \$PPID
  while [[ -f "$work/linger" ]]; do sleep 0.05; done
  cp "$work/late" "\$output"
else
  truncate --size 1000 "\$output"
  kill -KILL \$PPID
fi
END
chmod +x cxx
program FLAVORS OMP
configure "-DHYBRIDIZER_CXX=$work/cxx"
build

step=1
for argument in -c -shared; do
  edit Program.cs "+= $step" "+= $((++step))"
  printf '%s\n' "$argument" >kill-at
  fails run_build
  is_gone build/bin/app_OMP.dll kill-at
  # As a kill in the middle of a copy leaves it. The process that is named has ended.
  echo half >"build/bin/app_OMP.dll.$(bash -c 'echo $$').hyb-partial"
  build
  prints "result 1$step" build/bin/app
  is_gone build/bin/*partial
done

edit Program.cs "+= 3" "+= 4"
printf '%s\n' -c | tee kill-at >linger
trap 'rm -f "$work/linger"' EXIT
fails run_build
edit Program.cs "+= 4" "+= 5"
# Not through Ninja, which holds a command's output back until it ends.
hyb --build-plan "$generated.plan" >next.log 2>&1 &
for ((i = 0; i < 600; i++)); do if grep -q "waiting for" next.log; then break; else sleep 0.1; fi; done
holds next.log "waiting for"
is_gone build/bin/app_OMP.dll
rm linger
wait $! || fail "the next build failed: $(<next.log)"
prints "result 15" build/bin/app
build
build_does_nothing
