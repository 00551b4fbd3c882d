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
  -p:CompileCUDA=disable -p:CompileOMP=enable
says --no-checks -DHYB_FAST_MATH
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
