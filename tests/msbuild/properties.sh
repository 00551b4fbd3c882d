#!/usr/bin/env bash
# Each property reaches the transcoder or a compiler, and a bad value is an error.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

enter_app app
refused() {
  fails run_build "${@:2}"
  says "$1"
}
refused "CompileCUDA is 'yes please'" "-p:CompileCUDA=yes please"
refused "the flavor HIP is not supported" -p:HybridizerFlavors=HIP
refused "asks for CUDA, but there is no nvcc" -p:CompileOMP=disable
refused "Use HybridizerCudaArch" "-p:HybridizerNvccFlags=-arch sm_90"

build -p:HybridizerChecks=false -p:HybridizerEmitLineInfo=true -p:HybridizerFastMath=true -p:HybridizerVerbose=true \
  -p:CompileCUDA=disable -p:CompileOMP=enable -p:HybridizerReportLoops=true -p:HybridizerHints=enable \
  -p:HybridizerCheckSharedMemory=true -p:HybridizerTraceLevel=0 -p:HybridizerTraceMask=0x5 -p:HybridizerTraceBlock=0 \
  -p:HybridizerTraceIds=4-7 -p:HybridizerNoWarn=HYB0206 '-p:NoWarn="CS0168;HYB0207;HYB0208"' \
  -p:HybridizerWarningsAsErrors=true -p:WarningsAsErrors=HYB0205
says --no-checks --debuggable " -O0 " -DHYB_FAST_MATH "--report-loops --hints --check-shared-memory" \
  "--no-warn 'HYB0206;HYB0207;HYB0208' --warn-as-error 'all;HYB0205'" \
  "--kernel-trace-level 0 --kernel-trace-mask 0x5 --kernel-trace-block 0 --kernel-trace-ids 4-7"
holds $generated/app_OMP.cpp "#line 8 "
is_gone bin/Debug/app_CUDA.cu
prints "result 11" bin/Debug/app

# The kernel calls abs, and the host would not.
edit Program.cs "+= 1;" "+= Same(-5);"
edit Program.cs "static void Main" "static int Same(int value) => value; static void Main"
cat >same.builtins <<'END'
<BuiltInConfiguration><Functions><BuiltInFunction DeclaringType="Program" MethodName="Same">
<IntrinsicFunction><Name>abs</Name></IntrinsicFunction></BuiltInFunction></Functions></BuiltInConfiguration>
END
edit Program.cs "Cuda()" "Cuda().SetDistrib(1, 1)"
build -p:HybridizerBuiltins=same.builtins "-p:HybridizerFlavors=omp avx avx512"
prints "result 15" bin/Debug/app
HYBRIDIZER_FLAVOR=AVX prints "result 15" bin/Debug/app
exists bin/Debug/app_AVX512.dll

build -p:CompileCUDA=disable
is_gone bin/Debug/app_{OMP,AVX,AVX512}.dll
