# shellcheck shell=bash
set -euo pipefail

enter() {
  rm -rf "${TEST_WORK:?}/$1"
  mkdir -p "$TEST_WORK/$1"
  cd "$TEST_WORK/$1"
}

fail() {
  echo "FAILED: $*"
  if [[ -f log ]]; then cat log; fi
  exit 1
}

# compile NAME ARGUMENT...
compile() {
  local name=$1 references=("$TEST_REFERENCES"/ref/*/*.dll "$TEST_LIBRARIES/Hybridizer.Runtime.CUDAImports.dll")
  shift
  printf 'global using %s;\n' System System.Collections.Generic System.Runtime.InteropServices System.Threading \
    System.Threading.Tasks Hybridizer.Runtime.CUDAImports >Usings.cs
  # The compiler's server saves a second of each run. SDKs differ in where they look for the .NET that runs it.
  (
    # Ninja waits for as long as anything holds the pipe that it gave a command.
    for descriptor in {3..63}; do exec {descriptor}>&-; done
    DOTNET_HOST_PATH=$DOTNET_ROOT/dotnet PATH=$DOTNET_ROOT:$PATH DOTNET_TieredPGO=0 exec "$DOTNET_ROOT/dotnet" \
      "$TEST_COMPILER" -shared -nologo -noconfig -target:library -unsafe -optimize -debug:portable -warn:0 \
      "${references[@]/#/-reference:}" "-out:$name.dll" Usings.cs "$@"
  )
}

# transcode STATUS ARGUMENT...
transcode() {
  local wanted=$1 status=0
  shift
  "$TEST_TRANSCODER" --working-directory out --verify-ir "$@" >log 2>&1 || status=$?
  ((status == wanted)) || fail "the exit status is $status, not $wanted"
}

says() { for text in "$@"; do grep -qF -- "$text" log || fail "the output lacks: $text"; done; }
wrote_nothing() { [[ -z $(ls -A out 2>/dev/null) ]] || fail "files are left after an error: $(ls out)"; }
