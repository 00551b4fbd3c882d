/* device.h: the GPUs, each thread's choice among them, and the stand-in for when there is none. */
#ifndef RUNTIME_DEVICE_H
#define RUNTIME_DEVICE_H

#include "gpu/driver.h"
#include "gpu/pool.h"
#include "gpu/ring.h"
#include "system/system.h"

enum { MOST_DEVICES = 64 };

typedef struct Lane Lane;

typedef struct {
  int32_t ordinal;
  CUcontext context; /* the primary one, which other CUDA libraries in the process use too */
  HybDeviceProperties properties;
  bool reaches_host_memory; /* all of it, as with HMM or on Grace Hopper */
  bool has_watchdog;        /* it drives a display, so the system ends kernels that run for some seconds */
  Pool pool;
  Ring ring;
  Lock lock; /* of idle_lanes and the stack limit */
  Lane *idle_lanes;
  Lock heap_lock; /* held through a launch that has a heap: they are too large for each host thread to have one */
} Device;

/* 1 for the stand-in. */
int32_t device_count(void);
int32_t device_chosen(void);
void device_choose(int32_t ordinal);

/* Null until some thread has opened it. */
Device *device_opened(int32_t ordinal);
/* Makes the calling thread's chosen GPU current for the driver. Not for the stand-in. */
CUresult device_open(Device **device);
/* The same with a message, and an error for the stand-in. */
HybStatus device_require(Device **device);

/* Around work on a GPU that may not be this thread's. Other CUDA libraries follow the current context, so leaving puts
 * back the one that was found. Leave even if the visit failed. */
CUresult device_visit(const Device *device, CUcontext *found);
CUresult device_leave(const Device *device, CUcontext found);

/* Makes no context. */
CUresult device_describe(int32_t ordinal, HybDeviceProperties *properties);
/* Also the limits of the CPU flavors. */
const HybDeviceProperties *device_stand_in(void);

/* Raises each GPU thread's stack to at least `bytes`. */
CUresult device_reserve_stack(Device *device, int64_t bytes);

#endif
