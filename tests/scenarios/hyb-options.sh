#!/usr/bin/env bash
# hyb's options and exit statuses follow convention, and docs/diagnostics.md is what it prints.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

exits_with() {
  local status=0
  hyb "${@:2}" >"$log" 2>&1 || status=$?
  ((status == $1)) || fail "hyb ${*:2} exited with $status"
}

prints "hyb new NAME" hyb --help
prints "hyb 4." hyb --version
exists "$(hyb --cmake-dir)/HybridizerConfig.cmake"
exits_with 2
exits_with 2 frobnicate
exits_with 2 new
exits_with 2 new a b
exits_with 2 new a --template
exits_with 2 doctor now
exits_with 2 inspect
exits_with 1 inspect missing.dll
does_not_say $'\033'
CLICOLOR_FORCE=1 exits_with 1 inspect missing.dll
says $'\033[1;31merror:'
NO_COLOR=1 CLICOLOR_FORCE=1 exits_with 1 inspect missing.dll
does_not_say $'\033'
exits_with 1 explain HYB9999
prints "error HYB0001" hyb explain hyb0001
says "help:"

hyb explain --markdown >diagnostics.md
diff "$repository/docs/diagnostics.md" diagnostics.md ||
  fail "the page is out of date; run: hyb explain --markdown >docs/diagnostics.md"
