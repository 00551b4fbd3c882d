# shellcheck shell=bash
# Sourced by every test here, which gets the build folder as its first argument and runs in a fresh folder of its own.
set -euo pipefail
build=$1
shift
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=${TEST_ROOT:-$build/tests/windows/work}/${TEST_NAME:-$(basename "$0" .sh)}
rm -rf "$work"
mkdir -p "$work"
cd "$work"
export OMP_WAIT_POLICY=passive UseSharedCompilation=${UseSharedCompilation-false} DOTNET_TieredPGO=0

windows() { "$tests/windows/support/wine.sh" "$build" "$@"; }
hyb() { windows "$build/bin/hyb.exe" "$@"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# These two keep what the command printed, for `says`. Through a file, since a server may hold a pipe open.
succeeds() { "$@" >"$work/output" 2>&1 </dev/null || fail "$* gave: $(cat "$work/output")"; }
fails() { ! "$@" >"$work/output" 2>&1 </dev/null || fail "$* succeeded: $(cat "$work/output")"; }
says() { grep -qF -- "$1" "$work/output" || fail "'$1' is not in: $(cat "$work/output")"; }

use_msbuild() {
  export NUGET_PACKAGES="Z:$work/it's & packages é" DOTNET_CLI_HOME=Z:$work DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1
  export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
  export DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1 DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=0 DOTNET_CLI_UI_LANGUAGE=en
  export MSBUILDDISABLENODEREUSE=1 MSBUILDTERMINALLOGGER=off HybridizerNvcc=off RunAnalyzers=false
  export AppendTargetFrameworkToOutputPath=false CustomAfterMicrosoftCommonTargets=Z:$tests/msbuild/support/no-analyzers.targets
}

# Usage: write_plan FILE LINE...
# A plan as the CMake package writes it, for which there is no CMake here. Of two lines with one key the first counts.
write_plan() {
  local dotnet=$tests/../.tools/windows/dotnet
  local compilers=("$dotnet"/sdk/*/Roslyn/bincore/csc.dll) packs=("$dotnet"/packs/Microsoft.NETCore.App.Ref/*)
  local frameworks=("$dotnet"/shared/Microsoft.NETCore.App/*)
  local version=${frameworks[0]##*/}
  printf '%s\r\n' "${@:2}" "source-directory=Z:$PWD" "output-directory=Z:$PWD/bin" checks=1 cxx=g++ dotnet=dotnet \
    "dotnet-version=${version%%.*}" "csc=Z:${compilers[0]}" "targeting-pack=Z:${packs[0]}" \
    "framework-directory=Z:${frameworks[0]}" {references,defines,builtins,cuda-architectures,nvcc-flags,nvcc}= \
    {debug,line-info,fast-math,verbose}=0 >"$1"
}
