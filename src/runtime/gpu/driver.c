#include "gpu/driver.h"

#include "support/report.h"
#include "support/settings.h"
#include "system/system.h"

#include <stdio.h>

Driver driver;
static int device_count;
static char why_no_device[512];

static const char *describe(CUresult result) {
  const char *text = NULL;
  return driver.cuGetErrorString(result, &text) == CUDA_SUCCESS ? text : "unknown error";
}

static SystemFunction find(void *library, const char *symbol) {
  SystemFunction function = system_find_function(library, symbol);
  if (function == NULL) (void)snprintf(why_no_device, sizeof why_no_device, "the CUDA driver lacks %s", symbol);
  return function;
}

static void open_driver(void) {
  const char *error = NULL;
  void *library = system_open_library(SYSTEM_CUDA_DRIVER, &error);
  if (library == NULL) {
    (void)snprintf(why_no_device, sizeof why_no_device, "there is no CUDA driver (%s)", error);
    return;
  }
#define FIND(name, suffix, ...) driver.name = (CUresult(*)(__VA_ARGS__))find(library, #name #suffix);
  DRIVER_FUNCTIONS(FIND)
#define FIND_OPTIONAL(name, suffix, ...)                                                                               \
  driver.name = (CUresult(*)(__VA_ARGS__))system_find_function(library, #name #suffix);
  DRIVER_OPENGL_FUNCTIONS(FIND_OPTIONAL)
  if (why_no_device[0] != '\0') return;
  CUresult result = driver.cuInit(0);
  if (result == CUDA_SUCCESS) result = driver.cuDeviceGetCount(&device_count);
  if (result == CUDA_SUCCESS && device_count > 0) return;
  device_count = 0;
  if (result == CUDA_SUCCESS) result = CUDA_ERROR_NO_DEVICE;
  (void)snprintf(why_no_device, sizeof why_no_device, "the CUDA driver offers no GPU: %s (CUDA error %u)",
                 describe(result), result);
}

int32_t driver_device_count(void) {
  static Once once = ONCE_INITIALIZER;
  system_once(&once, open_driver);
  return device_count;
}

int32_t hyb_may_use_gpu(void) {
  const char *error = NULL;
  return !settings()->cpu_flavor && system_open_library(SYSTEM_CUDA_DRIVER, &error) != NULL;
}

HybStatus hyb_find_gpu(void) {
  return driver_device_count() > 0 ? HYB_OK : FAIL(HYB_ERROR_NO_DEVICE, "%s", why_no_device);
}

HybStatus driver_check(CUresult result, const char *action, const char *subject) {
  if (result == CUDA_SUCCESS) return HYB_OK;
  const char *advice =
      result != CUDA_ERROR_LAUNCH_TIMEOUT
          ? ""
          : ". This GPU drives a display, whose watchdog ends a kernel after some seconds. Cut the work "
            "into shorter launches or parallel loops, or use a GPU without a display";
  return FAIL(result == CUDA_ERROR_OUT_OF_MEMORY ? HYB_ERROR_MEMORY : HYB_ERROR_DEVICE,
              "cannot %s %s: %s (CUDA error %u)%s", action, subject, describe(result), result, advice);
}

bool driver_knows(const void *address) {
  unsigned attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned type = 0;
  void *answer = &type;
  return driver.cuPointerGetAttributes(1, &attribute, &answer, driver_address(address)) == CUDA_SUCCESS && type != 0;
}
