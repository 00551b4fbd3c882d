/* forward_driver.c: an nvcuda.dll for Wine, which passes each call that the runtime makes to Linux's driver.
 * Built with winegcc; preprocessed with -DLIST_EXPORTS, it gives its own .spec file. */
#include "gpu/driver_table.h"

#ifdef LIST_EXPORTS
#define FORWARD(name, suffix, ...) EXPORT name##suffix
#else
#include <dlfcn.h>
#include <stdint.h>

/* Every argument is an integer or a pointer, and none of the functions has more than these. */
#define PARAMETERS                                                                                                     \
  uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h, uint64_t i,          \
      uint64_t j, uint64_t k

static void *find(const char *symbol) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  return driver ? dlsym(driver, symbol) : 0;
}

#define FORWARD(name, suffix, ...)                                                                                     \
  __attribute__((ms_abi)) int forward_##name##suffix(PARAMETERS) {                                                     \
    static int (*_Atomic function)(PARAMETERS);                                                                        \
    if (!function) function = (int (*)(PARAMETERS))find(#name #suffix);                                                \
    return function ? function(a, b, c, d, e, f, g, h, i, j, k) : 100; /* CUDA_ERROR_NO_DEVICE */                      \
  }
#endif

DRIVER_FUNCTIONS(FORWARD)
