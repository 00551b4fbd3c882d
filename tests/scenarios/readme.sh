#!/usr/bin/env bash
# The README's first sample builds and runs.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

first_block() { awk -v start="\`\`\`$1" 'inside && /^```/ { exit } inside { print } $0 == start { inside = 1 }' "$repository/README.md"; }

first_block csharp >Program.cs
first_block cmake >CMakeLists.txt
configure -DCMAKE_CUDA_ARCHITECTURES=90-real
build
prints DONE build/bin/hello
