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

/* On older GPUs a thread cannot return or fault ahead of a barrier. */
enum { OLDEST_MAJOR = 7 };

/* Such as 12040 for CUDA 12.4: the newest toolkit whose code it takes for certain. */
int32_t driver_version(void);

/* The program has memory, a stream or code on a GPU, so the stand-in can no longer take the GPUs' place. */
void driver_note_use(void);
/* The GPU of that architecture, such as 86, cannot run a satellite. hyb_give_up_gpu acts on it. */
void driver_note_unfit(int32_t architecture, const char *why);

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
