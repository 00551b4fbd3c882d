/* loading.c: chooses a flavor as HybRunner.Cuda() does, and loads its satellite. */
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static Runtime runtime;
static bool has_runtime;
static bool has_given_notice;

const Runtime *hyb_host_runtime(void) {
  return &runtime;
}

static const HybHostFile *satellite_of(const HybHostTarget *target, const char *flavor) {
  for (const HybHostFile *file = target->satellites; file->name; file++)
    if (strcasecmp(file->name, flavor) == 0) return file;
  return NULL;
}

/* If the processor can run none, it is the narrowest, and loading says what is missing. */
static const HybHostFile *best_cpu_satellite(const HybHostTarget *target) {
  static const char *const widest_first[] = {"AVX512", "AVX2", "AVX", "OMP", NULL};
  const HybHostFile *narrowest = NULL;
  for (const char *const *flavor = widest_first; *flavor; flavor++) {
    const HybHostFile *file = satellite_of(target, *flavor);
    if (file && runtime.processor_runs(*flavor)) return file;
    if (file) narrowest = file;
  }
  return narrowest;
}

/* Of a target with no CPU flavor it is the CUDA satellite even without a GPU, and a launch says what is missing. */
static const HybHostFile *best_satellite(const HybHostTarget *target) {
  const HybHostFile *gpu = satellite_of(target, "CUDA");
  const HybHostFile *cpu = best_cpu_satellite(target);
  if (!gpu || !cpu) return gpu ? gpu : cpu;
  if (runtime.find_gpu() == HYB_OK) return gpu;
  if (!has_given_notice) fprintf(stderr, "hybridizer: no GPU, so kernels run on the CPU: %s\n", runtime.last_message());
  has_given_notice = true;
  return cpu;
}

static HybridizerStatus load(HybHostTarget *target) {
  char binary[PATH_MAX];
  TRY(hyb_host_find_binary(target, binary));
  if (!has_runtime) TRY(hyb_host_open_runtime(&target->runtime, binary, &runtime));
  has_runtime = true;

  const char *forced = getenv("HYBRIDIZER_FLAVOR");
  const HybHostFile *file = !forced || !*forced                  ? best_satellite(target)
                            : strcasecmp(forced, "AUTOCPU") == 0 ? best_cpu_satellite(target)
                                                                 : satellite_of(target, forced);
  if (!file)
    return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "HYBRIDIZER_FLAVOR is '%s', but %s was not built with that flavor",
                         forced, target->name);

  char name[PATH_MAX];
  char path[PATH_MAX];
  HybSatellite *satellite = NULL;
  (void)snprintf(name, sizeof name, "%s_%s.dll", target->name, file->name);
  TRY(hyb_host_find_file(file, binary, name, path));
  TRY(hyb_host_check(runtime.satellite_load(path, file->name, &satellite)));
  for (const HybHostAssembly *assembly = target->assemblies; assembly->name; assembly++)
    TRY(hyb_host_check(runtime.satellite_check_assembly(satellite, assembly->name, assembly->mvid, binary)));
  target->loaded = satellite;
  return HYBRIDIZER_OK;
}

HybridizerStatus hyb_host_load(HybHostTarget *target) {
  hyb_host_lock();
  HybridizerStatus status = target->loaded ? HYBRIDIZER_OK : load(target);
  hyb_host_unlock();
  return status;
}

const char *hyb_host_flavor(HybHostTarget *target) {
  return hyb_host_load(target) == HYBRIDIZER_OK ? runtime.satellite_manifest(target->loaded)->flavor : NULL;
}
