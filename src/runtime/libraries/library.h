/* library.h: what call.c needs of cuBLAS and of cuFFT. The GPU's context is current in each function. */
#ifndef RUNTIME_LIBRARY_H
#define RUNTIME_LIBRARY_H

#include "gpu/device.h"
#include "libraries/tables.h"

#include <hybridizer/libraries.h>

#define LIBRARY_CONSTANT(name, value) name = (value),
#define LIBRARY_POINTER(name, ...) unsigned (*(name))(__VA_ARGS__);
/* For a chain of conditions that fills in `table` from `library`. */
#define LIBRARY_FIND(name, ...) &&(table.name = (__typeof__(table.name))system_find_function(library, #name)) != NULL

/* A handle of cuBLAS's, or a plan of cuFFT's. */
typedef struct {
  cublasHandle_t products;
  cufftHandle transforms;
  size_t work_size; /* of the device memory that each call needs */
} LibraryHandle;

typedef struct {
  void *first, *second, *result, *work;
} LibraryAddresses;

/* The functions that give a number give the library's own status, which is 0 for success. */
typedef struct {
  const char *name;
  unsigned out_of_memory;
  /* Opens the library at the first call. */
  bool (*serves)(const HybLibraryCall *call, const Device *gpu);
  /* Whether a handle made for one call can run the other. */
  bool (*shares_handle)(const HybLibraryCall *call, const HybLibraryCall *other);
  unsigned (*create)(const HybLibraryCall *call, CUstream stream, LibraryHandle *handle);
  unsigned (*queue)(const HybLibraryCall *call, LibraryHandle handle, LibraryAddresses addresses);
  void (*destroy)(LibraryHandle handle);
} Library;

extern const Library cublas_library, cufft_library;

#endif
