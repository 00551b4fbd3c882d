/* handles.h: the libraries' handles and plans, which are kept from call to call since making one takes milliseconds.
 * Each serves one stream, whose order protects its memory on the GPU, and one thread at a time. */
#ifndef RUNTIME_LIBRARY_HANDLES_H
#define RUNTIME_LIBRARY_HANDLES_H

#include "libraries/library.h"

typedef struct KeptHandle {
  struct KeptHandle *next;
  const Library *library;
  Device *gpu;
  CUstream stream;
  HybLibraryCall made_for; /* its buffers may be gone */
  LibraryHandle handle;
  PoolBlock *work; /* or null */
} KeptHandle;

/* An idle one, or else a new one. It is null if the library cannot do the call on this GPU, which is current. */
HybStatus handle_take(const HybLibraryCall *call, Device *gpu, CUstream stream, KeptHandle **taken);
/* Its work may still be queued. */
void handle_return(KeptHandle *kept);

#endif
