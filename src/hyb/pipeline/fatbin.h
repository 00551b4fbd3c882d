/* fatbin.h: writes a CUDA fat binary, as `nvcc -fatbin` does. NVRTC gives only the pieces. */
#ifndef HYB_FATBIN_H
#define HYB_FATBIN_H

#include "base/files.h"

/* `code` is such as sm_90a, for a cubin, or compute_90, for PTX with its NUL. */
void fatbin_add(Text *entries, const char *code, FileContent content);
bool fatbin_write(const char *path, Text entries);

#endif
