/* What the headers of all kernel targets have in common. Each holds a copy, so that it needs no other file. */
#ifndef HYBRIDIZER_HOST_TYPES
#define HYBRIDIZER_HOST_TYPES

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  HYBRIDIZER_OK,
  HYBRIDIZER_FAULTED,            /* the kernel did what would be an exception in .NET */
  HYBRIDIZER_ERROR_ARGUMENT,     /* a bad argument or environment variable */
  HYBRIDIZER_ERROR_LOAD,         /* the satellite or the runtime is missing or damaged */
  HYBRIDIZER_ERROR_STALE,        /* the satellite comes from another build */
  HYBRIDIZER_ERROR_NO_DEVICE,    /* no driver or no GPU */
  HYBRIDIZER_ERROR_ARCHITECTURE, /* the satellite has no code for this GPU */
  HYBRIDIZER_ERROR_SHAPE,        /* grid, block or shared bytes are out of range */
  HYBRIDIZER_ERROR_MEMORY,       /* host or device memory ran out */
  HYBRIDIZER_ERROR_DEVICE        /* any other failure of the driver */
} HybridizerStatus;

#define HYBRIDIZER_ALL_ARRAYS UINT64_MAX

/* How to launch. Zero is the default of every field, and a null pointer stands for all defaults. */
typedef struct {
  int32_t grid[3];        /* give both grid and block, or neither; a second or third axis of 0 counts as 1 */
  int32_t block[3];       /* threads per block */
  int32_t shared_bytes;   /* 0: as many as the kernel is seen to need */
  int32_t device;         /* the GPU's ordinal */
  void *stream;           /* a cudaStream_t or CUstream */
  uint64_t device_arrays; /* bit i: the kernel's i-th array or span is device memory, and is not copied */
} HybridizerLaunch;

#ifdef __cplusplus
#define HYBRIDIZER_ASSERT_LAYOUT(condition) static_assert(condition, "the layout differs from that of the C# struct")
#else
#define HYBRIDIZER_ASSERT_LAYOUT(condition)                                                                            \
  __extension__ _Static_assert(condition, "the layout differs from that of the C# struct")
#endif
#define HYBRIDIZER_PRAGMA(text) _Pragma(#text)
#define HYBRIDIZER_UNAVAILABLE(reason) HYBRIDIZER_PRAGMA(GCC error reason) HYBRIDIZER_ERROR_ARGUMENT

#endif
