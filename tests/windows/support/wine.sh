#!/usr/bin/env bash
# Usage: wine.sh BUILD_FOLDER --start | --stop | PROGRAM [ARG...]
# Runs a Windows program in the build folder's own Wine prefix, with Windows' .NET SDK and the cross compiler on PATH.
set -euo pipefail
build=$1
dotnet=$(cd "$(dirname "$0")/../../../.tools/windows/dotnet" && pwd)
shift
export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mshtml=;winedbg.exe=d' LC_ALL=C.UTF-8
# Wine looks for DLLs on PATH, not in LD_LIBRARY_PATH.
export WINEPATH="${LD_LIBRARY_PATH:+Z:$LD_LIBRARY_PATH;}Z:$build/tests/windows/compilers;Z:$dotnet;Z:$build/lib/hybridizer"
# For clang's OpenMP.
WINEPATH+=";Z:$dotnet/../Library/bin"
# Windows has ICU, and Wine lacks it.
icu=$(basename "$dotnet"/../Library/bin/icuuc[0-9]*.dll .dll)
export DOTNET_SYSTEM_GLOBALIZATION_APPLOCALICU=${icu#icuuc}
# .NET's double mapping of code crashes Wine 8.
export DOTNET_ROOT=Z:${dotnet//\//\\} DOTNET_EnableWriteXorExecute=0

case $1 in
--start)
  mkdir -p "$WINEPREFIX"
  wineserver --kill || true
  # Wine's services stay, and must not hold a test's output open.
  exec >"$build/wine.log" 2>&1 </dev/null
  wineserver --persistent=900
  WINEDLLOVERRIDES='mscoree,mshtml=' wine wineboot
  wine winecfg -v win10
  cp "$dotnet"/../Library/bin/icu{uc,in,dt}[0-9]*.dll "$WINEPREFIX/drive_c/windows/system32"
  ;;
--stop) wineserver --kill || true ;;
dotnet) exec wine "$dotnet/dotnet.exe" "${@:2}" ;;
*) exec wine "$@" ;;
esac
