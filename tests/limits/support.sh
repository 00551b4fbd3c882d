# shellcheck shell=bash
# shellcheck source=tests/transcoder/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/../transcoder/support.sh"
# shellcheck source=tests/limits/shapes.sh
source "$(dirname "${BASH_SOURCE[0]}")/shapes.sh"

# within_mebibytes N COMMAND...   The transcoder's stack of 512 MiB, which is not touched, counts as data.
within_mebibytes() { (ulimit -d $((($1 + 512) * 1024)) && "${@:2}"); }
