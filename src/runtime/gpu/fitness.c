#include "gpu/fitness.h"

#include "support/report.h"

enum { JETSON_ORIN = 87, OLDEST_OF_CUDA_13 = 75 };

#define SETTING "in CUDA_ARCHITECTURES (with MSBuild, HybridizerCudaArch)"

static void advise_on_driver(CUresult result, int32_t architecture) {
  int32_t major = driver_version() / 1000, minor = driver_version() % 1000 / 10;
  report_more(
      ", and its driver, which is for CUDA %d.%d, is older than the toolkit that built the code: update the driver "
      "(CUDA 13 needs 580 or later), or rebuild with CUDA %d.%d",
      major, minor, major, minor);
  /* Machine code runs on all drivers of its major version, but PTX on none that is older. */
  if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
    report_more(", or with any CUDA %d and %d " SETTING, major, architecture);
}

static void advise_on_card(int32_t architecture) {
  if (architecture < 10 * OLDEST_MAJOR) {
    report_more(", which is too old for any build: choose another GPU, with cuda.SetDevice or CUDA_VISIBLE_DEVICES");
    return;
  }
  if (architecture == JETSON_ORIN) report_more(", a Jetson, which cannot run the code of desktop cards");
  report_more(": rebuild it with %d " SETTING, architecture);
  if (architecture < OLDEST_OF_CUDA_13) report_more(", and with CUDA 12, since 13 has dropped this card");
}

HybStatus fitness_check(CUresult result, const char *path, const char *architectures, const HybDeviceProperties *gpu) {
  /* The image has passed its checksum, so an invalid one is of a format that the driver does not know yet. */
  bool is_newer = result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION || result == CUDA_ERROR_INVALID_IMAGE;
  if (!is_newer && result != CUDA_ERROR_NO_BINARY_FOR_GPU && result != CUDA_ERROR_INVALID_PTX)
    return driver_check(result, "load the GPU code of", path);
  int32_t architecture = 10 * gpu->major + gpu->minor;
  report_message("%s was built for %s, but the GPU (%s) is sm_%d", path, architectures, gpu->name, architecture);
  if (is_newer)
    advise_on_driver(result, architecture);
  else
    advise_on_card(architecture);
  driver_note_unfit(architecture, hyb_last_message());
  return HYB_ERROR_ARCHITECTURE;
}
