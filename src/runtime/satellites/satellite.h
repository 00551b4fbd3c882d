/* satellite.h: loaded satellites, and the code of CUDA ones on each GPU. */
#ifndef RUNTIME_SATELLITE_H
#define RUNTIME_SATELLITE_H

#include "gpu/lane.h"
#include "manifest/reader.h"

#include <stdatomic.h>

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

typedef struct Module {
  struct Module *next;
  HybSatellite *satellite;
  Device *device;
  CUmodule handle;
  Mailbox deferred;               /* for the launches that do not wait */
  struct ConstantCopy *constants; /* see constants.h */
  Kernel kernels[];
} Module;

struct HybSatellite {
  HybSatellite *next;
  char *path;      /* as it was first given, for messages */
  char *real_path; /* which identifies it */
  DecodedManifest decoded;
  const HybManifest *manifest; /* the one in `decoded` */
  bool is_cuda;
  void *library;     /* null for a CUDA satellite without host code */
  const void *image; /* CUDA: the fat binary, which is in `library` or else from malloc */
  bool has_sought_cub;
  void *cub_library; /* null if there is none that belongs to it */
  _Atomic(Module *) modules[MOST_DEVICES];
  HybCpuKernel cpu_kernels[]; /* one per entry point, unless is_cuda */
};

/* Null if CUB's library lacks it, or the satellite has none. */
HybCubRoutine satellite_cub_routine(HybSatellite *satellite, const char *name);

/* Each loads what it gives on first use. The module is the one on this thread's GPU, which it makes current. */
HybStatus module_open(HybSatellite *satellite, Module **module);
HybStatus module_kernel(Module *module, int32_t entry_point, const Kernel **kernel);

#endif
