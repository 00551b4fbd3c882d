/* processor.h: keeps a SIMD satellite from a processor that lacks its instructions. */
#ifndef RUNTIME_PROCESSOR_H
#define RUNTIME_PROCESSOR_H

#include <hybridizer/runtime.h>

/* Call before the file is loaded. `flavor` is the one expected, or null; the file's own note overrides it. */
HybStatus processor_check_satellite(const char *path, const char *flavor);

#endif
