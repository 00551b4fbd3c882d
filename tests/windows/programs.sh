#!/usr/bin/env bash
# hyb.exe carries out the plans of a .NET program and of C hosts, on another drive, in folders with awkward and long
# names. No stale satellite stays, though a running program has it loaded.
# shellcheck source=tests/windows/support/support.sh
source "$(dirname "$0")/support/support.sh"
cc() { x86_64-w64-mingw32-gcc-posix -static "$@"; }

ln -sfn "$work" "$build/wine/dosdevices/p:"
mkdir "Hybridizer é" "my 日本語 & 100%"
cp -r "$build"/{bin,include,lib,share} "Hybridizer é"
prefix="$work/Hybridizer é"
hyb() { windows "P:\\Hybridizer é\\bin\\hyb.exe" "$@"; }
cd "my 日本語 & 100%"
here="P:\\my 日本語 & 100%"

cat >Program.cs <<'END'
using Hybridizer.Runtime.CUDAImports;

[IntrinsicInclude("mine.h")]
class Program
{
    [IntrinsicFunction("step")]
    static int Step() => 0;

    [EntryPoint]
    public static void Run(int[] values) => values[0] += Step(); // kernel

    static void Main(string[] arguments)
    {
        int[] values = [10];
        HybRunner.Cuda().Wrap(new Program()).Run(values);
        File.WriteAllText("result", $"result {values[0]} {string.Join('|', arguments)}");
        while (File.Exists("stay")) Thread.Sleep(50);
    }
}
END
echo 'inline int step() { return 1; }' >mine.h
write_plan app.plan name=app sources=Program.cs {flavors,source-flavors}=OMP "source-directory=$here" \
  "output-directory=$here\\bin" verbose=1
sed 's/@name@/app/; s/@dotnet_root@//' "$prefix/lib/cmake/Hybridizer/main.c.in" >main.c
succeeds hyb --build-plan "$here\\app.plan"
cc main.c "$prefix/lib/hybridizer/libhybridizer_launcher.a" -o bin/app.exe
gives() { grep -qxF "$1" result || fail "the program gave '$(cat result)', not '$1'"; }

succeeds windows bin/app.exe 'é "日"' "a\\"
gives "result 11 é \"日\"|a\\"
succeeds hyb --build-plan app.plan
says "compile app_OMP.cpp: up to date"
[[ -z $(find . -type l) ]] || fail "the build made a symbolic link"

echo "== a build while the program runs"
rm result
touch stay
windows bin/app.exe &
running=$!
trap 'rm -f "$work"/*/stay' EXIT
until [[ -s result ]]; do kill -0 $running && sleep 0.1; done
echo 'inline int step() { return oops; }' >mine.h
fails hyb --build-plan app.plan
says "日本語 & 100%/mine.h"
[[ ! -e bin/app_OMP.dll ]] || fail "a failed build left the satellite"
echo 'inline int step() { return 2; }' >mine.h
succeeds hyb --build-plan app.plan
rm stay
wait $running
succeeds windows bin/app.exe
gives "result 12 "
succeeds hyb --build-plan app.plan
! compgen -G 'bin/*.hyb-removed' >/dev/null || fail "files that are no longer in use were left"

echo "== paths past MAX_PATH"
name=$(printf 'folder%.0s' {1..20})
long="$here\\$name\\$name\\$name"
mkdir -p "$name/$name/$name"
{ printf '%s\n' "output-directory=$long\\bin" && cat app.plan; } >"$name/$name/$name/app.plan"
succeeds hyb --build-plan "$long\\app.plan"
succeeds hyb inspect "$long\\bin\\app_OMP.dll"
says Program.Run

echo "== C hosts, with the satellite beside them and inside them"
succeeds hyb new host --template c-host
cd host
for embed in 0 1; do
  rm -rf bin
  write_plan host.plan name=host kind=host embed=$embed sources=Kernels.cs {flavors,source-flavors}=OMP
  succeeds hyb --build-plan host.plan
  mkdir -p bin
  cc -Ihost/headers main.c host/host_kernels.o "$prefix/lib/hybridizer/libhybridizer_host.a" -o bin/host.exe
  succeeds windows bin/host.exe
  says DONE
done

echo "== A C host with statics and text"
cp "$tests"/host/statics/{Kernels.cs,main.c} .
write_plan statics.plan name=statics kind=host sources=Kernels.cs {flavors,source-flavors}=OMP
succeeds hyb --build-plan statics.plan
cc -Istatics/headers main.c statics/statics_kernels.o "$prefix/lib/hybridizer/libhybridizer_host.a" -o bin/statics.exe
succeeds windows bin/statics.exe
says "Quote { Id = 1002, Price = 125.25 } 62812.875"
says DONE
