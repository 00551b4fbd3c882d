/* legacy_call.h: what an exported wrapper hands to the runtime. A change here needs a new name for the function. */
#ifndef HYBRIDIZER_LEGACY_CALL_H
#define HYBRIDIZER_LEGACY_CALL_H

#include <stdint.h>

typedef struct {
  int32_t grid[3];
  int32_t block[3];
  int32_t shared_bytes;
  int32_t flags; /* HybLaunchFlags */
  void *stream;
  const char *satellite; /* its file */
  int32_t entry_point;
  int32_t arrays_have_dimensions; /* the build had --use-hybrid-arrays, so an array is not a bare address */
  const void *const *arguments;   /* the address of each */
} HybWrapperCall;

/* Returns a cudaError_t, and explains a failure on stderr. */
__attribute__((visibility("default"))) int32_t hyb_wrapper_launch(const HybWrapperCall *call);

#endif
