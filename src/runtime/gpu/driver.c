#include "gpu/driver.h"

#include "support/report.h"
#include "support/settings.h"
#include "system/system.h"

#include <hybridizer/hosts.h>
#include <stdatomic.h>
#include <stdio.h>

Driver driver;
static _Atomic int device_count;
static int version;
static atomic_bool is_in_use;
static Lock lock = LOCK_INITIALIZER; /* of why_no_device, while there are devices */
static char why_no_device[1024];

enum { OLDEST_VERSION = 12000 };
#define UPDATE_DRIVER "install NVIDIA's driver 525 or later, which is for CUDA 12"
#define EXPLAIN(...) (void)snprintf(why_no_device, sizeof why_no_device, __VA_ARGS__)

static const char *describe(CUresult result) {
  const char *text = NULL;
  return driver.cuGetErrorString(result, &text) == CUDA_SUCCESS ? text : "unknown error";
}

static SystemFunction find(void *library, const char *symbol) {
  SystemFunction function = system_find_function(library, symbol);
  if (function == NULL) EXPLAIN("the CUDA driver lacks %s: " UPDATE_DRIVER, symbol);
  return function;
}

/* Such as 86; -1 if the driver does not tell. */
static int32_t architecture_of(int ordinal) {
  CUdevice device = 0;
  int major = 0, minor = 0;
  bool is_known =
      driver.cuDeviceGet(&device, ordinal) == CUDA_SUCCESS &&
      driver.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device) == CUDA_SUCCESS &&
      driver.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device) == CUDA_SUCCESS;
  return is_known ? 10 * major + minor : -1;
}

static bool are_all_too_old(int count) {
  int32_t architecture = 0;
  for (int ordinal = 0; ordinal < count; ordinal++) {
    architecture = architecture_of(ordinal);
    if (architecture < 0 || architecture >= 10 * OLDEST_MAJOR) return false;
  }
  EXPLAIN("the GPU is too old: it is sm_%d, and kernels need a card of sm_%d0 or later, such as a GeForce GTX 16 or "
          "any RTX",
          architecture, OLDEST_MAJOR);
  return true;
}

static void count_devices(void) {
  int count = 0;
  CUresult result = driver.cuInit(0);
  if (result == CUDA_SUCCESS) result = driver.cuDeviceGetCount(&count);
  if (result == CUDA_SUCCESS) result = count > 0 ? driver.cuDriverGetVersion(&version) : CUDA_ERROR_NO_DEVICE;
  if (result != CUDA_SUCCESS)
    EXPLAIN("the CUDA driver offers no GPU: %s (CUDA error %u)%s", describe(result), result,
            result == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ? "; after an update of the driver, restart the machine" : "");
  else if (version < OLDEST_VERSION)
    EXPLAIN("the driver is for CUDA %d.%d: " UPDATE_DRIVER, version / 1000, version % 1000 / 10);
  else if (!are_all_too_old(count))
    device_count = count;
}

static void open_driver(void) {
  const char *error = NULL;
  void *library = system_open_library(SYSTEM_CUDA_DRIVER, &error);
  if (library == NULL) {
    EXPLAIN("there is no CUDA driver (%s)", error);
    return;
  }
#define FIND(name, suffix, ...) driver.name = (CUresult(*)(__VA_ARGS__))find(library, #name #suffix);
  DRIVER_FUNCTIONS(FIND)
#define FIND_OPTIONAL(name, suffix, ...)                                                                               \
  driver.name = (CUresult(*)(__VA_ARGS__))system_find_function(library, #name #suffix);
  DRIVER_OPENGL_FUNCTIONS(FIND_OPTIONAL)
  if (why_no_device[0] == '\0') count_devices();
}

int32_t driver_version(void) {
  return version;
}

void driver_note_use(void) {
  is_in_use = true;
}

void driver_note_unfit(int32_t architecture, const char *why) {
  system_lock(&lock);
  int alike = 0;
  while (alike < device_count && architecture_of(alike) == architecture) alike++;
  if (alike > 0 && alike == device_count) EXPLAIN("%s", why);
  system_unlock(&lock);
}

int32_t hyb_give_up_gpu(void) {
  system_lock(&lock);
  bool gives_up = why_no_device[0] != '\0' && !is_in_use;
  if (gives_up) device_count = 0;
  system_unlock(&lock);
  return gives_up;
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
            "into shorter launches or parallel loops, or use a GPU without a display, and start the program again. To "
            "allow longer kernels, "
            "raise TdrDelay under HKLM\\SYSTEM\\CurrentControlSet\\Control\\GraphicsDrivers on Windows, or put Option "
            "\"Interactive\" \"0\" in xorg.conf's Device section on Linux";
  return FAIL(result == CUDA_ERROR_OUT_OF_MEMORY ? HYB_ERROR_MEMORY : HYB_ERROR_DEVICE,
              "cannot %s %s: %s (CUDA error %u)%s", action, subject, describe(result), result, advice);
}

bool driver_knows(const void *address) {
  unsigned attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned type = 0;
  void *answer = &type;
  return driver.cuPointerGetAttributes(1, &attribute, &answer, driver_address(address)) == CUDA_SUCCESS && type != 0;
}
