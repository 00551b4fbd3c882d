/* processor.c: which flavors this processor has the instructions for. */
#include "system/instructions.h"

#include <hybridizer/runtime.h>
#include <string.h>

/* These match the compiler flags in the transcoder's support/flavors.c. */
int32_t hyb_processor_runs(const char *flavor) {
  int32_t avx = PROCESSOR_HAS(AVX, "avx");
  int32_t avx2 = avx && PROCESSOR_HAS(AVX2, "avx2") && PROCESSOR_HAS(FMA, "fma") && PROCESSOR_HAS(BMI1, "bmi") &&
                 PROCESSOR_HAS(BMI2, "bmi2") && PROCESSOR_HAS(F16C, "avx2"); /* old compilers cannot name F16C */
  int32_t avx512 = avx2 && PROCESSOR_HAS(AVX512F, "avx512f") && PROCESSOR_HAS(AVX512VL, "avx512vl") &&
                   PROCESSOR_HAS(AVX512BW, "avx512bw") && PROCESSOR_HAS(AVX512DQ, "avx512dq") &&
                   PROCESSOR_HAS(AVX512CD, "avx512cd");
  if (strcmp(flavor, "AVX") == 0) return avx;
  if (strcmp(flavor, "AVX2") == 0) return avx2;
  return strcmp(flavor, "AVX512") != 0 || avx512;
}
