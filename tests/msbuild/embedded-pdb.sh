#!/usr/bin/env bash
# With DebugType=embedded, errors have their C# line.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

enter_app app
export DebugType=embedded
edit Program.cs "// kernel" 'File.Delete("x");'
fails run_build
says "Program.cs(9,"
does_not_say HYB0004
