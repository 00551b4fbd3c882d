# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this use its variables
# Sourced by every test here. No package, template or tool is shared with the machine or with another test.
fixtures=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/scenarios/support/scenario.sh
source "$fixtures/../../scenarios/support/scenario.sh"

feed=$prefix/share/hybridizer/feed
export DOTNET_ROOT=$SCENARIO_DOTNET PATH="$SCENARIO_DOTNET:$PATH" DOTNET_CLI_HOME=$work/home
export NUGET_PACKAGES="$work/it's \$packages" DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=1 DOTNET_CLI_UI_LANGUAGE=en
export MSBUILDDISABLENODEREUSE=1 MSBUILDTERMINALLOGGER=off
# MSBuild takes these as properties. nvcc is slow, so a test has to ask for it.
export HybridizerNvcc=off HybridizerPackWindows=false HybridizerCudaArch=$SCENARIO_CUDA_ARCHITECTURES
export AppendTargetFrameworkToOutputPath=false RunAnalyzers=false
export CustomAfterMicrosoftCommonTargets=$fixtures/no-analyzers.targets DOTNET_TieredPGO=0

cat >nuget.config <<END
<configuration><packageSources><clear /><add key="hybridizer" value="$feed" /></packageSources></configuration>
END

package='<PackageReference Include="Hybridizer.Runtime.CUDAImports" Version="4.1.0" />'

# Usage: csproj FILE PROPERTIES [ITEMS [TARGETS]]
csproj() {
  mkdir -p "$(dirname "$1")"
  cat >"$1" <<END
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net\$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    $2
  </PropertyGroup>
  <ItemGroup>${3-$package}</ItemGroup>
  ${4-}
</Project>
END
}

# Enters a new folder that holds the program app, which prints "result 11".
enter_app() {
  csproj "$1/app.csproj" "<OutputType>Exe</OutputType><CompileCUDA>enable</CompileCUDA>"
  cp "$support/Program.cs" "$1"
  cd "$1" || exit
  succeeds dotnet restore
}

# Runs a command on a machine that has only the .NET SDK.
sdk_only() {
  mkdir -p "$work/tools"
  ln -sf "$(command -v sh)" "$(command -v chmod)" "$work/tools"
  PATH=$work/tools:$DOTNET_ROOT CXX='' HybridizerCxx='' "$@"
}

add_feed() { edit "$work/nuget.config" '<clear />' "<clear /><add key=\"${1##*/}\" value=\"$1\" />"; }
reference() { echo "<PackageReference Include=\"$1\" Version=\"${2:-1.0.0}\" />"; }

generated=obj/Debug/hybridizer/satellites
run_build() { dotnet build --no-restore "$@"; }

# Enters a copy of the project in old/, and builds it with the tool from the feed.
build_old_project() {
  cp -r "$fixtures/old" .
  cd old || exit
  succeeds dotnet new tool-manifest
  succeeds dotnet tool install Hybridizer --version 4.1.0
  succeeds dotnet build
}

# A self-contained publication takes .NET from a package that is on no feed here. This makes one of the installed .NET.
make_runtime_pack() {
  local frameworks=("$DOTNET_ROOT"/shared/Microsoft.NETCore.App/*)
  local hosts=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Host.*)
  local framework=${frameworks[-1]} platform=${hosts[0]##*.} file type
  local pack=$work/packs/Microsoft.NETCore.App.Runtime.$platform/${framework##*/}
  mkdir -p "$pack/data" "$pack/runtimes/$platform/native"
  cp "$framework"/*.{dll,so} "$DOTNET_ROOT/host/fxr/${framework##*/}/libhostfxr.so" "$pack/runtimes/$platform/native"
  {
    echo '<FileList>'
    for file in "$pack/runtimes/$platform/native"/*; do
      if [[ $file == *.so ]]; then type=Native; else type=Managed; fi
      echo "<File Type=\"$type\" Path=\"${file#"$pack/"}\" FileVersion=\"0.0.0.0\" />"
    done
    echo '</FileList>'
  } >"$pack/data/RuntimeList.xml"
  export DOTNETSDK_WORKLOAD_PACK_ROOTS=$work RuntimeFrameworkVersion=${framework##*/}
}

# A single file asks for the trimmer's package, which is on no feed here and has nothing to do.
allow_single_file() {
  cat >Directory.Build.targets <<'END'
<Project>
  <Target Name="WithoutTrimmer" BeforeTargets="ProcessFrameworkReferences">
    <PropertyGroup><_RequiresILLinkPack>false</_RequiresILLinkPack></PropertyGroup>
  </Target>
</Project>
END
}
