/* driver.h: the CUDA driver, opened at run time so that one binary serves every toolkit and runs without a GPU. */
#ifndef RUNTIME_DRIVER_H
#define RUNTIME_DRIVER_H

#include "gpu/driver_table.h"

#include <hybridizer/runtime.h>
#include <stdbool.h>

typedef unsigned CUresult;

#define DRIVER_CONSTANT(name, value) name = (value),
enum { DRIVER_CONSTANTS(DRIVER_CONSTANT) };

#define DRIVER_POINTER(name, suffix, ...) CUresult (*(name))(__VA_ARGS__);
typedef struct {
  DRIVER_FUNCTIONS(DRIVER_POINTER)
  DRIVER_OPENGL_FUNCTIONS(DRIVER_POINTER)
} Driver;

/* Filled in once driver_device_count has been above 0. */
extern Driver driver;

/* Opens the driver on the first call. */
int32_t driver_device_count(void);

/* The status for `result`. On failure the message is "cannot <action> <subject>: <the driver's words>". */
HybStatus driver_check(CUresult result, const char *action, const char *subject);

static inline CUdeviceptr driver_address(const void *address) {
  return (uintptr_t)address;
}

static inline void *driver_pointer(CUdeviceptr address) {
  return (void *)(uintptr_t)address;
}

/* Whether it is device, managed or pinned memory. */
bool driver_knows(const void *address);

#endif
