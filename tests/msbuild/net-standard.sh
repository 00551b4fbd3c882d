#!/usr/bin/env bash
# A netstandard2.0 library compiles against the package, and a program runs its kernels.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

# The reference assembly comes from the SDK, since the package NETStandard.Library is on no feed here.
csproj kernels/kernels.csproj "<TargetFramework>netstandard2.0</TargetFramework><ImplicitUsings>disable</ImplicitUsings>
  <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>" \
  "$package<Reference Include=\"\$(MSBuildToolsPath)/ref/netstandard.dll\" Private=\"false\" />"
cat >kernels/Kernels.cs <<'END'
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;
public class Kernels
{
    [EntryPoint]
    public static void Fill(IntResidentArray values, int count) => Parallel.For(0, count, i => values[i] = i * i);

    public static int Launch()
    {
        using (var values = new IntResidentArray(5))
        {
            HybRunner.Cuda().Bind<System.Action<IntResidentArray, int>>(Fill)(values, 5);
            return values[4] + threadIdx.x;
        }
    }
}
END
csproj app/app.csproj "<OutputType>Exe</OutputType><CompileCUDA>enable</CompileCUDA>" \
  '<ProjectReference Include="../kernels/kernels.csproj" />'
echo 'Console.WriteLine("result " + Kernels.Launch());' >app/Program.cs
prints "result 16" dotnet run --project app
does_not_say warning
