#!/usr/bin/env bash
# Kernels in F# and in Visual Basic, which call into the libraries of those languages, agree with .NET.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

cp -r "$fixtures/languages/." .
# The SDK has FSharp.Core in a feed of its own.
packs=("$DOTNET_ROOT"/sdk/*/FSharp/library-packs)
succeeds dotnet nuget add source "${packs[-1]}" --configfile nuget.config
csproj basic/basic.vbproj "<CompileCUDA>enable</CompileCUDA><HybridizerTraceLevel>1</HybridizerTraceLevel>"
csproj app/app.fsproj "<OutputType>Exe</OutputType><CompileCUDA>enable</CompileCUDA>" \
  "$package<Compile Include=\"Main.fs\" /><ProjectReference Include=\"../basic/basic.vbproj\" />"
prints "6 kernels agree" dotnet run --project app
says "inline: 14 and 46"
does_not_say FSharp.Core/
