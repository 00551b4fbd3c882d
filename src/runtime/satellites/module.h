/* module.h: a CUDA satellite's code on one GPU. */
#ifndef RUNTIME_MODULE_H
#define RUNTIME_MODULE_H

#include "satellites/satellite.h"

/* Of a block, where the runtime chooses. */
enum { KERNEL_USUAL_THREADS = 128, KERNEL_LOOP_THREADS = 256 };

typedef struct {
  _Atomic(CUfunction) function; /* null until its first launch, and set after the other fields */
  int32_t most_threads;         /* per block, given its registers and launch bounds */
  int32_t most_shared_bytes;
  int32_t frame_bytes;
  int32_t resident_blocks; /* how many the GPU holds at once, at `own_threads` each */
  int32_t own_threads;     /* per block, where the runtime chooses */
  bool deep_stack;
} Kernel;

/* The runtime has to see to it that the heap can serve all threads. */
static inline bool kernel_is_limited_by_heap(const HybEntryPoint *entry) {
  return (entry->needs & HYB_NEEDS_HEAP) != 0 && (entry->traits & HYB_TRAIT_SHARES_HEAP) == 0;
}

/* See launch/constants.h. */
typedef struct {
  uint8_t *bytes; /* as in constant memory */
  int64_t size;   /* how many of them are known to be there */
  int32_t readers;
} ConstantCopy;

typedef struct Module {
  struct Module *next;
  HybSatellite *satellite; /* null once that is closed: then the next satellite takes this module over */
  Device *device;
  CUmodule handle;
  Mailbox deferred; /* for the launches that do not wait */
  ConstantCopy *constants;
  Kernel *kernels;
} Module;

/* Each loads what it gives on first use. The module is the one on this thread's GPU, which it makes current. */
HybStatus module_open(HybSatellite *satellite, Module **module);
HybStatus module_kernel(Module *module, int32_t entry_point, const Kernel **kernel);

#endif
