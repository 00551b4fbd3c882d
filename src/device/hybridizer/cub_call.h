/* cub_call.h: how the runtime calls the routines of cuda/cub.h, which a CUDA satellite exports if its program calls
 * primitives that CUB can serve. */
#ifndef HYBRIDIZER_CUB_CALL_H
#define HYBRIDIZER_CUB_CALL_H

#include <stddef.h>
#include <stdint.h>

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
