#!/usr/bin/env bash
# The command line, and input files that are wrong in one way each.
# shellcheck source=tests/transcoder/support.sh
source "$(dirname "$0")/support.sh"
enter inputs

cat >Library.cs <<'END'
public static class Library { public static int Twice(int x) => 2 * x; }
END
cat >App.cs <<'END'
static class App { [EntryPoint] static void Run(int[] a) => a[0] = Library.Twice(a[1]); }
END
compile Library Library.cs
compile App App.cs -reference:Library.dll

# A failure also removes what an earlier run wrote.
refused() {
  transcode 0 --dll-fullpaths App.dll --flavors 'CUDA;OMP'
  transcode 1 --flavors 'CUDA;OMP' "$@"
  wrote_nothing
}

transcode 2 --frobnicate
says "error HYB0001: unknown option '--frobnicate'"
transcode 2 --dll-fullpaths App.dll --flavors Vulkan
says HYB0001 Vulkan

mkdir other
refused --dll-fullpaths other/App.dll
says 'other/App.dll: error HYB0002' 'No such file'
echo text >other/App.dll
refused --dll-fullpaths other/App.dll
says 'other/App.dll: error HYB0003' 'not a PE file'
head -c 900 App.dll >other/App.dll
refused --dll-fullpaths other/App.dll
says 'other/App.dll: error HYB0003' 'ends too soon'

echo 'static class Grid { [EntryPoint] static void Run(int[,] a) => a[0, 0] = a[1, 1]; }' >Grid.cs
compile Grid Grid.cs
LC_ALL=C sed 's/\x20\x02\x08\x08\x08/\x20\x01\x08\x08\x08/' Grid.dll >other/App.dll
refused --dll-fullpaths other/App.dll
says 'other/App.dll: error HYB0003' 'a method of an array has too few parameters'

cp App.dll App.pdb other
refused --dll-fullpaths other/App.dll
says 'App.cs(1,' 'error HYB0007' Library

transcode 1 --dll-fullpaths Library.dll
says 'Library.dll: error HYB0005'

cp Library.dll other
cp App.pdb other/Library.pdb
rm other/App.pdb
transcode 0 --dll-fullpaths other/App.dll
says 'App.dll: warning HYB0004' 'is missing' 'Library.dll: warning HYB0004' 'is from another build'
head -c 200 App.pdb >other/App.pdb
transcode 0 --dll-fullpaths other/App.dll
says 'is damaged'

# The same bytes in every run , and an unchanged file is left alone.
transcode 0 --dll-fullpaths App.dll
touch -d 2001-01-01 out/App_CUDA.cu
 transcode 0 --dll-fullpaths App.dll
[[ out/App_CUDA.cu -ot App.cs ]] || fail "the file was written again"

transcode 0 --dll-fullpaths App.dll --dump-ir
says '; after import' 'function App.Run' check_index

printf '<BuiltInConfiguration>\n<Functions></Function>' >broken.builtins
refused --dll-fullpaths App.dll --builtins broken.builtins
says 'broken.builtins(2,' 'error HYB0009' 'mismatched tag'

cat >Endless.cs <<'END'
struct Nest<T> { }
static class Endless
{
    static int Depth<T>(int n) => n == 0 ? 0 : 1 + Depth<Nest<T>>(n - 1);
    [EntryPoint] static void Run(int[] a) => a[0] = Depth<int>(a[1]);
}
END
compile Endless Endless.cs
transcode 1 --dll-fullpaths Endless.dll
says 'Endless.cs(4,' 'error HYB0006' Nest
