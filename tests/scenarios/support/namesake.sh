# shellcheck shell=bash
# An assembly with the name of one of .NET's, in any version. Its Next adds a step, and .NET's copy has no such class.

namesake=System.Web.HttpUtility

# Usage: compile_namesake FOLDER ASSEMBLY_VERSION FILE_VERSION [STEP]
compile_namesake() {
  local compilers=("$SCENARIO_DOTNET"/sdk/*/Roslyn/bincore/csc.dll)
  local runtimes=("$SCENARIO_DOTNET"/packs/Microsoft.NETCore.App.Ref/*/ref/*/System.Runtime.dll)
  mkdir -p "$1"
  cat >"$1/source.txt" <<END
[assembly: System.Reflection.AssemblyVersion("$2"), System.Reflection.AssemblyFileVersion("$3")]
public static class Steps { public static int Next(int value) => value + ${4:-5}; }
END
  succeeds "$SCENARIO_DOTNET/dotnet" "${compilers[0]}" -target:library "-reference:${runtimes[0]}" \
    "-out:$1/$namesake.dll" "$1/source.txt"
}
