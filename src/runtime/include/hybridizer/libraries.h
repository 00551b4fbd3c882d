/* libraries.h: matrix products by cuBLAS and Fourier transforms by cuFFT, for HybPrimitives. The runtime opens each
 * library at its first use. The rules of runtime.h hold here too. */
#ifndef HYBRIDIZER_LIBRARIES_H
#define HYBRIDIZER_LIBRARIES_H

#include <hybridizer/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  HYB_ELEMENT_HALF,
  HYB_ELEMENT_BFLOAT16,
  HYB_ELEMENT_FLOAT,
  HYB_ELEMENT_DOUBLE,
  HYB_ELEMENT_COMPLEX_FLOAT,
  HYB_ELEMENT_COMPLEX_DOUBLE,
} HybElement;

/* By rows. It is not empty, and lies within its buffer. */
typedef struct {
  HybResident *resident;
  int64_t offset;  /* in bytes */
  int32_t element; /* HybElement */
  int32_t rows;
  int32_t columns;
  int32_t row_stride; /* in elements */
} HybMatrix;

typedef enum {
  HYB_LIBRARY_PRODUCT,  /* result = alpha * first * second + beta * result, which overlaps neither */
  HYB_LIBRARY_FFT_ROWS, /* of first, unscaled. The result is first itself, or does not overlap it */
  HYB_LIBRARY_FFT_2D,
} HybLibraryOperation;

typedef enum {
  HYB_LIBRARY_TRANSPOSE_FIRST = 1,
  HYB_LIBRARY_TRANSPOSE_SECOND = 2,
  HYB_LIBRARY_ALLOW_TF32 = 4,
  HYB_LIBRARY_INVERSE = 8,
} HybLibraryFlags;

typedef struct {
  int32_t operation; /* HybLibraryOperation */
  int32_t flags;     /* HybLibraryFlags */
  HybMatrix first;
  HybMatrix second; /* zeros for a transform */
  HybMatrix result;
  double alpha;
  double beta;
} HybLibraryCall;

/* Runs the call on this thread's GPU, and waits unless there is a stream. If the library is not installed or cannot do
 * this on this GPU, nothing changes and `*is_served` is 0; if `is_served` is null, that is an error. */
HYB_API HybStatus hyb_library_run(const HybLibraryCall *call, void *stream, int32_t *is_served);
/* Gives the same answer, and runs nothing. */
HYB_API HybStatus hyb_library_prepare(const HybLibraryCall *call, void *stream, int32_t *is_served);
/* Appends a call that is served. Replays run it between their graphs. */
HYB_API HybStatus hyb_recording_add_library_call(HybRecording *recording, const HybLibraryCall *call);

/* Frees the handles and plans that are kept for later calls on this thread's GPU. */
HYB_API void hyb_library_trim(void);

#ifdef __cplusplus
}
#endif

#endif
