/* cub_call.h: how the runtime calls the routines of cuda/cub.h. They are host code, so they are in a library beside
 * the CUDA satellite, which only a program that calls such primitives has. The runtime loads it only if it is the very
 * file that HybManifest.cub_library describes; otherwise the C# kernels give the same results. */
#ifndef HYBRIDIZER_CUB_CALL_H
#define HYBRIDIZER_CUB_CALL_H

#include <stddef.h>
#include <stdint.h>

/* The library of App_CUDA.dll is App_CUDA.cub.so. */
#define HYB_CUB_LIBRARY_ENDING ".cub.so"
/* Of the symbol of each routine. */
#define HYB_CUB_PREFIX "hybridizer_cub_"

typedef enum {
  HYB_CUB_ACCEPTED,
  HYB_CUB_DECLINED, /* CUB might not give the promised result for this input; the arrays are as they were */
  HYB_CUB_FAILED,
} HybCubOutcome;

typedef struct {
  void *first;   /* values or keys */
  void *second;  /* the results of a scan or the items of a sort, else null */
  int64_t count; /* not 0 */
  void *total;   /* on the host: where a reduction leaves its result */
  void *stream;
  void *scratch; /* if null, the routine only sets `scratch_size` */
  size_t scratch_size;
  const char *failure; /* out: why it failed */
} HybCubCall;

/* Works on the GPU whose context is current, and may return before the stream is done. */
typedef HybCubOutcome (*HybCubRoutine)(HybCubCall *call);

#endif
