/* internal.h: what the files of this folder share. All of it ends up in users' programs, hence the long names. */
#ifndef HYB_HOST_INTERNAL_H
#define HYB_HOST_INTERNAL_H

#include <hybridizer/hosts.h>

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
  X(flavor_search_begin)                                                                                               \
  X(flavor_search_end)                                                                                                 \
  X(join_views)                                                                                                        \
  X(program_open)                                                                                                      \
  X(program_launch)                                                                                                    \
  X(satellite_prepare)                                                                                                 \
  X(give_up_gpu)                                                                                                       \
  X(find_gpu)                                                                                                          \
  X(cuda_malloc)                                                                                                       \
  X(cuda_free)                                                                                                         \
  X(cuda_memset)                                                                                                       \
  X(cuda_memcpy)                                                                                                       \
  X(program_take_fault)                                                                                                \
  X(cuda_set_device)                                                                                                   \
  X(cuda_stream_synchronize)                                                                                           \
  X(cuda_get_error_string)

typedef struct {
#define DECLARE(name) __typeof__(hyb_##name) *name;
  RUNTIME_FUNCTIONS(DECLARE)
#undef DECLARE
} Runtime;

/* message.c: keeps this thread's message and returns the status. */
HYB_HOST __attribute__((format(printf, 2, 3))) HybridizerStatus hyb_host_fail(HybridizerStatus status,
                                                                              const char *format, ...);

/* loading.c */
HYB_HOST HybridizerStatus hyb_host_load(HybHostTarget *target);
/* Filled in once any target has loaded. */
HYB_HOST const Runtime *hyb_host_runtime(void);
/* As hyb_host_fail, for a failure of the runtime. */
HYB_HOST HybridizerStatus hyb_host_check(HybStatus status);

/* calling.c: loads the target, and makes its device this thread's. `*options` is not null afterwards. */
HYB_HOST HybridizerStatus hyb_host_prepare(HybHostTarget *target, const HybridizerLaunch **options);
/* Fails with "cannot ACTION" unless `error` is 0. */
HYB_HOST HybridizerStatus hyb_host_check_cuda(HybCudaError error, const char *action);

/* arguments.c: fills in the arguments, buffers and relocations, which have room for one per parameter. */
HYB_HOST HybridizerStatus hyb_host_place(const HybEntryPoint *entry, const HybHostArgument *arguments,
                                         uint64_t device_arrays, HybLaunch *launch, HybRelocation *relocations);

#endif
