/* satellite.h: a loaded satellite. */
#ifndef RUNTIME_SATELLITE_H
#define RUNTIME_SATELLITE_H

#include "gpu/lane.h"
#include "manifest/reader.h"
#include "satellites/library.h"

#include <stdatomic.h>

struct HybSatellite {
  HybSatellite *next;
  char *path;      /* as it was first given, for messages */
  char *real_path; /* which identifies it */
  DecodedManifest decoded;
  const HybManifest *manifest; /* the one in `decoded` */
  bool is_cuda;
  bool is_copy;          /* from hyb_satellite_open */
  SharedLibrary library; /* not open for a CUDA satellite without host code */
  const void *image;     /* CUDA: the fat binary, which is in `library` or else from malloc */
  bool has_sought_cub;
  SharedLibrary cub_library;                      /* not open if there is none that belongs to it */
  _Atomic(struct Module *) modules[MOST_DEVICES]; /* see module.h */
  HybCpuKernel cpu_kernels[];                     /* one per entry point, unless is_cuda */
};

/* It must have no modules. */
void satellite_destroy(HybSatellite *satellite);

#endif
