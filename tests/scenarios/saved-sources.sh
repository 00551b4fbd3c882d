#!/usr/bin/env bash
# Sources build the same with a BOM, CRLF, UTF-16 and names beyond ASCII, in a decimal-comma locale.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

mkdir -p "dossier été" locales
write() { printf '%s\n' "partial class Größe" "{" "    // é" "    static double $1() => 0.25 + 'é';" "}"; }
{ printf '\xef\xbb\xbf' && write Marked; } >"dossier été/Marqué.cs"
write Windows | sed 's/$/\r/' >WINDOWS.CS
write Little | iconv -f UTF-8 -t UTF-16 >日本語.cs
{ printf '\xfe\xff' && write Big | iconv -f UTF-8 -t UTF-16BE; } >Big.cs
sed 's/$/\r/' <<'END' | iconv -f UTF-8 -t UTF-16 >"say \"é\".cs"
public struct Maß { public double größe; }
partial class Größe
{
    [Hybridizer.Runtime.CUDAImports.EntryPoint]
    static void Zähle(Maß[] maße) => maße[1].größe = Marked() + Windows() + Little() + Big() + 0.5;
}
END
cat >main.c <<'END'
#include <stdio.h>
#include "app_kernels.h"
int main(void) {
  app_Maß values[2] = {{0}, {0}};
  if (app_Zähle(values, 2, NULL) == HYBRIDIZER_OK) printf("result %.2f\n", values[1].größe);
  if (app_Zähle(values, 1, NULL) == HYBRIDIZER_FAULTED) puts(app_message());
}
END
project "add_executable(app main.c)" 'hybridizer_add_kernels(app LINE_INFO CUDA_ARCHITECTURES 90-real SOURCES' \
  '"dossier été/Marqué.cs" WINDOWS.CS 日本語.cs Big.cs [[say "é".cs]])'
configure
build
does_not_say UTF-8
prints "result 933.50" build/app
says "$work/say \"é\".cs(5," "Größe.Zähle"
cp "$generated/app_OMP.cpp" first.cpp

write Windows | iconv -f UTF-8 -t CP1252 >WINDOWS.CS
run_build >"$log" 2>&1 || true
says "WINDOWS.CS(1): warning: this file is not in UTF-8"
write Windows >WINDOWS.CS

# Only the numbers of this locale matter, so it does not need the system's locale sources.
printf '%s\n' LC_NUMERIC 'decimal_point ","' 'thousands_sep "."' 'grouping 3' 'END LC_NUMERIC' >comma
localedef -c -i ./comma locales/de_DE >/dev/null 2>&1 || true
in_german() { env -u LC_ALL LOCPATH="$work/locales" LANG=de_DE "$@"; }
[[ $(in_german LANG=C LC_NUMERIC=de_DE printf %.1f 1) == 1,0 ]] || skip "localedef cannot make a locale"
rm -r "$generated"
succeeds in_german cmake --build build
cmp first.cpp "$generated/app_OMP.cpp" || fail "the locale changed the generated code"
prints "result 933.50" build/app
