# shellcheck shell=bash
# shellcheck disable=SC2154 # msbuild.sh and the scenarios' versions.sh set the variables
# Makes SDK 10 build for both net8.0 and net10.0 without a download, and see only the runtimes of $mixed.
# shellcheck source=tests/scenarios/support/versions.sh
source "$support/versions.sh"

export DOTNET_ROOT=$mixed NetCoreRoot=$mixed/ PATH="$mixed:$PATH"
export UseAppHost=false DisableTransitiveFrameworkReferenceDownloads=true
unset AppendTargetFrameworkToOutputPath
packs8=("$dotnet8"/packs/Microsoft.NETCore.App.Ref/8.*)
cat >Directory.Build.targets <<END
<Project>
  <ItemGroup Condition="'\$(TargetFramework)' == 'net8.0'">
    <KnownFrameworkReference Update="Microsoft.NETCore.App" TargetingPackVersion="${packs8[-1]##*/}" />
    <KnownAppHostPack Update="Microsoft.NETCore.App" AppHostPackVersion="${packs8[-1]##*/}" />
  </ItemGroup>
</Project>
END
