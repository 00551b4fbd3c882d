#!/usr/bin/env bash
# The satellites that each release packed, from support/stored/, run on today's runtime and on a later .NET.
# The target refresh_stored_package sets STORE_VERSION.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"
# shellcheck source=support/versions.sh
source "$fixtures/versions.sh"

stored=$fixtures/stored
export HybridizerCxx=$repository/tests/support/quick-cxx.sh
if [[ -n ${STORE_VERSION:-} ]]; then
  has_nvcc || fail "a stored package needs nvcc"
  csproj library/Stored.csproj "<CompileCUDA>enable</CompileCUDA><PathMap>\$(MSBuildProjectDirectory)=.</PathMap>" \
    "$(reference Hybridizer.Runtime.CUDAImports "$STORE_VERSION")"
  cp "$stored/Stored.cs" library
  DOTNET_ROOT=$dotnet8 HybridizerCxx='' succeeds "$dotnet8/dotnet" pack library -o "$stored" "-p:Version=$STORE_VERSION" \
    "-p:HybridizerNvcc=$SCENARIO_NVCC" -p:HybridizerCudaArch=75-virtual
fi

export DOTNET_ROOT=$dotnet10 PATH=$dotnet10:$PATH
add_feed "$stored"
expected="loop 285 block 28 objects 45 called 21 resident 90 fault 13 printed 7"
for file in "$stored"/Stored.*.nupkg; do
  version=${file##*/Stored.}
  csproj app/app.csproj "<OutputType>Exe</OutputType>" "$package$(reference Stored "${version%.nupkg}")"
  echo 'Stored.RunAll(); if (args.Length > 0) Stored.RunWithDotNet();' >app/Program.cs
  succeeds sdk_only dotnet build app
  prints "$expected" dotnet app/bin/Debug/net10.0/app.dll
  if has_gpu; then HYBRIDIZER_FLAVOR=CUDA prints "$expected" dotnet app/bin/Debug/net10.0/app.dll; fi
  fails dotnet app/bin/Debug/net10.0/app.dll stale
  says "is stale" "If the kernel is a package's"
done

succeeds dotnet build app
prints "shifted 2" dotnet app/bin/Debug/net10.0/app.dll stale
