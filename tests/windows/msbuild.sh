#!/usr/bin/env bash
# Windows' .NET SDK builds and publishes the template and a library from the Windows build's feed. A build that fails
# takes the satellites away.
# shellcheck source=tests/windows/support/support.sh
source "$(dirname "$0")/support/support.sh"
use_msbuild
dotnet() { windows dotnet "$@"; }
run_build() { dotnet build --no-restore -m:1 "$@"; }

mkdir "my projects é"
cd "my projects é"
succeeds hyb new app --template msbuild
cd app
succeeds dotnet run
says DONE

echo "== a referenced library with a kernel of its own"
mkdir ../library
sed '/OutputType/d' app.csproj >../library/library.csproj
mv nuget.config ..
cat >../library/Library.cs <<'END'
using Hybridizer.Runtime.CUDAImports;

public class Library
{
    [EntryPoint]
    public static void Run(int[] values) => values[0] += 1;
}
END
sed -i 's|<ItemGroup>|&<ProjectReference Include="..\\library\\library.csproj" />|' app.csproj
sed -i 's|const int n|int[] one = [10]; HybRunner.OMP().Bind(Library.Run)(one); Console.WriteLine($"result {one[0]}"); &|' Program.cs
succeeds dotnet publish -m:1 --configuration Debug --output 'published here' -p:HybridizerCxx=clang++
succeeds windows 'published here/app.exe'
says "result 11"
says DONE

echo "== a kernel that cannot be translated, and then an edit"
sed -i 's/+= 1;/+= Console.Read();/' ../library/Library.cs
fails run_build
says 'Library.cs(6,'
! compgen -G 'bin/Debug/*_OMP.dll' >/dev/null || fail "a failed build left a satellite"
sed -i 's/+= Console.Read();/+= 2;/' ../library/Library.cs
succeeds run_build
succeeds windows bin/Debug/app.exe
says "result 12"

succeeds dotnet clean -m:1
! compgen -G 'bin/Debug/*_OMP.dll' >/dev/null || fail "a clean left a satellite"
