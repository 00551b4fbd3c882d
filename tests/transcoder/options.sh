#!/usr/bin/env bash
# The options that choose flavors, and what becomes of warnings.
# shellcheck source=tests/transcoder/support.sh
source "$(dirname "$0")/support.sh"
enter options

cat >App.cs <<'END'
[IntrinsicIncludeOMP("for_cpu.h"), IntrinsicIncludeCUDA("for_gpu.h")]
static class App
{
    [EntryPoint] static void WritesIn([In] int[] a) => a[0] = Native(1);
    [EntryPoint] static void ReadsOut([Out] int[] a) => a[0] += 1;
    [IntrinsicFunction("for_all"), IntrinsicFunction("for_omp", 2), IntrinsicFunction("for_avx", 3)]
    static int Native(int x) => x;
    [EntryPoint, HybridizerIgnore("avx")] static void NotOnAvx(int[] a) => a[0] = 1;
    [EntryPoint, HybridizerIgnore("AVX2")] static void NotOnSecond(int[] a) => a[0] = 1;
    [EntryPoint, HybridizerIgnore(HybridizerFlavor.AVX512)] static void NotOnWidest(int[] a) => a[0] = 1;
}
END
compile App App.cs

# holds FLAVOR WORDS: which of the flavor-specific names the generated code has.
holds() {
  local found
  found=$(grep -ohE 'for_(all|omp|avx|cpu|gpu)|NotOn(Avx|Second|Widest)' "out/App_$1".c* | LC_ALL=C sort -u | xargs)
  [[ $found == "$2" ]] || fail "$1 has: $found"
}

transcode 0 --dll-fullpaths App.dll --flavors 'avx;AVX2;AVX512'
transcode 0 --dll-fullpaths App.dll --flavors 'CUDA;OMP'
holds CUDA 'NotOnAvx NotOnSecond NotOnWidest for_all for_gpu'
holds OMP 'NotOnAvx NotOnSecond NotOnWidest for_cpu for_omp'
holds AVX 'NotOnSecond NotOnWidest for_avx for_cpu'
holds AVX2 'NotOnWidest for_avx for_cpu'
holds AVX512 'NotOnAvx NotOnSecond for_cpu for_omp'

# reports STATUS WORDS OPTION...
reports() {
  local status=$1 wanted=$2 found
  shift 2
  rm -rf out
  transcode "$status" --dll-fullpaths App.dll "$@"
  found=$({ grep -oE '(warning|error) HYB020[67]' log || true; } | sort | xargs)
  [[ $found == "$wanted" ]] || fail "with $*: $found"
  if ((status != 0)); then wrote_nothing; fi
}

reports 0 'warning HYB0206 warning HYB0207'
reports 0 'warning HYB0207' --no-warn hyb0206
reports 0 '' --no-warn 'HYB0206;HYB0207' --warn-as-error HYB0206
reports 1 'error HYB0207 warning HYB0206' --warn-as-error HYB0207
reports 1 'error HYB0206' --warn-as-error all --no-warn HYB0207

transcode 2 --no-warn HYB9999
says "HYB0001: there is no diagnostic 'HYB9999'"
transcode 2 --no-warn HYB0104
says 'cannot be silenced'

transcode 0 --dll-fullpaths App.dll --kernel-trace-level 3 --kernel-trace-mask=0xffffffff --kernel-trace-block 0 \
  --kernel-trace-ids 4-0x10
for wrong in level=4 level= mask=0x100000000 mask=0x block=-1 block=99999999999999999999 ids=5-4 ids=5- ids=1,2; do
  transcode 2 --dll-fullpaths App.dll "--kernel-trace-$wrong"
  says HYB0001 "trace ${wrong%=*} '${wrong#*=}'"
done
