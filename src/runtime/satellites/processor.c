#include "satellites/processor.h"
#include "system/files.h"
#include "system/strings.h"

#include "support/report.h"
#include "system/instructions.h"

#include <hybridizer/flavor_note.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* These match the compiler flags in the transcoder's support/flavors.c. */
int32_t hyb_processor_runs(const char *flavor) {
  int32_t avx = PROCESSOR_HAS(AVX, "avx");
  int32_t avx2 = avx && PROCESSOR_HAS(AVX2, "avx2") && PROCESSOR_HAS(FMA, "fma") && PROCESSOR_HAS(BMI1, "bmi") &&
                 PROCESSOR_HAS(BMI2, "bmi2");
  int32_t avx512 = avx2 && PROCESSOR_HAS(AVX512F, "avx512f") && PROCESSOR_HAS(AVX512VL, "avx512vl") &&
                   PROCESSOR_HAS(AVX512BW, "avx512bw") && PROCESSOR_HAS(AVX512DQ, "avx512dq") &&
                   PROCESSOR_HAS(AVX512CD, "avx512cd");
  if (strcmp(flavor, "AVX") == 0) return avx;
  if (strcmp(flavor, "AVX2") == 0) return avx2;
  return strcmp(flavor, "AVX512") != 0 || avx512;
}

HybStatus processor_check_satellite(const char *path, const char *flavor) {
  static const HybFlavorNote blank = HYB_FLAVOR_NOTE("");
  const size_t known = offsetof(HybFlavorNote, flavor);
  char page[4096 + 1] = {0};
  FILE *file = system_open_to_read(path);
  if (file == NULL) return HYB_OK; /* loading says why */
  size_t size = fread(page, 1, sizeof page - 1, file);
  (void)fclose(file);
  const char *note = system_find_bytes(page, size, &blank, known);
  if (note != NULL) flavor = note + known;
  if (flavor == NULL || hyb_processor_runs(flavor)) return HYB_OK;
  return FAIL(HYB_ERROR_LOAD, "cannot load the satellite %s: this processor cannot run the %s flavor", path, flavor);
}
