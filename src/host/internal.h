/* internal.h: what the files of this folder share. All of it ends up in users' programs, hence the long names. */
#ifndef HYB_HOST_INTERNAL_H
#define HYB_HOST_INTERNAL_H

#include <hybridizer/runtime.h>
#include <limits.h>

#include "host.h"

#define TRY(call)                                                                                                      \
  do {                                                                                                                 \
    HybridizerStatus try_status = (call);                                                                              \
    if (try_status != HYBRIDIZER_OK) return try_status;                                                                \
  } while (0)

#define RUNTIME_FUNCTIONS(X)                                                                                           \
  X(last_message)                                                                                                      \
  X(satellite_load)                                                                                                    \
  X(satellite_manifest)                                                                                                \
  X(satellite_check_assembly)                                                                                          \
  X(processor_runs)                                                                                                    \
  X(find_gpu)                                                                                                          \
  X(launch)                                                                                                            \
  X(take_deferred_fault)                                                                                               \
  X(cuda_set_device)                                                                                                   \
  X(cuda_stream_synchronize)                                                                                           \
  X(cuda_get_error_string)

typedef struct {
#define DECLARE(name) __typeof__(hyb_##name) *name;
  RUNTIME_FUNCTIONS(DECLARE)
#undef DECLARE
} Runtime;

/* loading.c */
HYB_HOST HybridizerStatus hyb_host_load(HybHostTarget *target);
/* Filled in once any target has loaded. */
HYB_HOST const Runtime *hyb_host_runtime(void);

/* arguments.c: fills in the arguments, buffers and relocations, which have room for one per parameter. */
HYB_HOST HybridizerStatus hyb_host_place(const HybEntryPoint *entry, const HybHostArgument *arguments,
                                         uint64_t device_arrays, HybLaunch *launch, HybRelocation *relocations);

/* message.c: each keeps this thread's message and returns the status. */
HYB_HOST __attribute__((format(printf, 2, 3))) HybridizerStatus hyb_host_fail(HybridizerStatus status,
                                                                              const char *format, ...);
HYB_HOST HybridizerStatus hyb_host_check(HybStatus status);
HYB_HOST HybridizerStatus hyb_host_fault(const HybManifest *manifest, const HybFault *fault);

/* system.c */
HYB_HOST void hyb_host_lock(void);
HYB_HOST void hyb_host_unlock(void);
/* The program or shared library that holds the target. */
HYB_HOST HybridizerStatus hyb_host_find_binary(const HybHostTarget *target, char path[PATH_MAX]);
/* A path to the bytes that the target carries, or else to `name` beside its binary. */
HYB_HOST HybridizerStatus hyb_host_find_file(const HybHostFile *file, const char *binary, const char *name,
                                             char path[PATH_MAX]);
HYB_HOST HybridizerStatus hyb_host_open_runtime(const HybHostFile *file, const char *binary, Runtime *runtime);

#endif
