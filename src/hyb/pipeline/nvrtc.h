/* nvrtc.h: NVIDIA's compiler as a library, which needs no host compiler. A plan names it in place of nvcc. */
#ifndef HYB_NVRTC_H
#define HYB_NVRTC_H

#include "base/files.h"

typedef struct NvrtcProgram NvrtcProgram;

/* Of nvrtc.h, so that hyb builds without a toolkit. Each int that is returned is 0 for success. */
typedef struct {
  const char *(*GetErrorString)(int);
  int (*Version)(int *major, int *minor);
  int (*GetNumSupportedArchs)(int *);
  int (*GetSupportedArchs)(int *);
  int (*CreateProgram)(NvrtcProgram **, const char *source, const char *name, int header_count,
                       const char *const *headers, const char *const *header_names);
  int (*CompileProgram)(NvrtcProgram *, int option_count, const char *const *options);
  int (*GetProgramLogSize)(NvrtcProgram *, size_t *);
  int (*GetProgramLog)(NvrtcProgram *, char *);
  int (*GetPTXSize)(NvrtcProgram *, size_t *);
  int (*GetPTX)(NvrtcProgram *, char *);
  int (*GetCUBINSize)(NvrtcProgram *, size_t *);
  int (*GetCUBIN)(NvrtcProgram *, char *);
} Nvrtc;

bool nvrtc_is_library(const char *compiler);
/* Null, after an error, if it cannot be loaded. */
const Nvrtc *nvrtc_open(const char *path);
/* Starts a command with nvcc's options: for the compiler itself or, if that is the library, `hyb --nvrtc PATH`. */
StringList cuda_command(const char *compiler, const char *option);

#endif
