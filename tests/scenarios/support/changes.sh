# shellcheck shell=bash
# For the scenarios in which code changes after its kernels were built. Main.cs in changes/ says what the program does.
# shellcheck source=tests/scenarios/support/scenario.sh
source "$(dirname "${BASH_SOURCE[0]}")/scenario.sh"

# Usage: compile OUTPUT SOURCE [OPTION...]
compile() {
  local references=("$pack"/*.dll)
  succeeds "$dotnet" "$roslyn/csc.dll" -debug:portable "-out:$1" "${@:2}" "${references[@]/#/-reference:}"
}

# Usage: compile_tool NAME LIBRARY...
compile_tool() {
  local libraries=("${@:2}")
  mkdir -p tools
  cp "${libraries[@]}" tools
  cp build/bin/app.runtimeconfig.json "tools/$1.runtimeconfig.json"
  compile "tools/$1.dll" "$support/changes/$1.cs" "${libraries[@]/#/-reference:}"
}

# The arguments go to CMake.
build_changing_program() {
  dotnet=$SCENARIO_DOTNET/dotnet
  roslyn=$(printf '%s\n' "$SCENARIO_DOTNET"/sdk/*/Roslyn/bincore | sort --version-sort | tail -1)
  pack=$(printf '%s\n' "$SCENARIO_DOTNET"/packs/Microsoft.NETCore.App.Ref/*/ref/* | sort --version-sort | tail -1)
  cp "$support"/changes/{Kernels,Library,Main}.cs .
  compile Library.dll Library.cs -target:library
  project "hybridizer_add_kernels(app EXECUTABLE SOURCES Kernels.cs Main.cs FLAVORS OMP REFERENCES Library.dll)"
  configure "-DHYBRIDIZER_CXX=$repository/tests/support/quick-cxx.sh" "$@"
  build
}

# Usage: edited SOURCE COPY TEXT...   A number becomes one more; other text is that of a comment, which becomes code.
edited() {
  local text
  cp "$1" "$2"
  for text in "${@:3}"; do
    if [[ $text == [0-9]* ]]; then edit "$2" " $text" " $((text + 1))"; else edit "$2" "/* $text */" "   $text   "; fi
  done
}
