/* double.h: a test double of libcuda.so.1, found through LD_LIBRARY_PATH. Its device memory is host memory.
 *
 *   CUDA_DOUBLE_DEVICES        how many GPUs it has (1)
 *   CUDA_DOUBLE_ARCHITECTURE   theirs (90)
 *   CUDA_DOUBLE_VERSION        the driver's (13000)
 *   CUDA_DOUBLE_TOOLKIT        the version that a real fat binary is taken to need (0)
 *   CUDA_DOUBLE_MEMORY_BYTES   of all together (1 GiB)
 *   CUDA_DISABLE_PTX_JIT       1 to refuse PTX, as the driver does
 *   CUDA_DOUBLE_POISON_BYTES   how much of an allocation starts as something other than zeros (16 MiB)
 *
 * It accepts or refuses a real fat binary as a driver would, but cannot run one. It runs the kernels of a CPU
 * satellite that disguise.c presents as a CUDA one.
 * Any PTX text stands for the runtime's own kernel, which compare.c does in C.
 * It refuses a copy or an argument that lies on another GPU than the current one.
 * Its OpenGL buffer or 2D texture number N has N KiB; there is no number 0.
 * Copies that involve no ordinary host memory happen only when something waits for them, so a missing wait shows. */
#ifndef TESTS_RUNTIME_CUDA_DOUBLE_H
#define TESTS_RUNTIME_CUDA_DOUBLE_H

#include "gpu/driver.h"
#include "support/report.h"

#include <hybridizer/launch.h>
#include <stdbool.h>

/* Exported under the name cuda_double_counts. */
typedef struct {
  _Atomic int64_t allocations;
  _Atomic int64_t pinned_allocations;
  _Atomic int64_t copies;
  _Atomic int64_t pageable_copies;
  _Atomic int64_t uploaded_bytes, downloaded_bytes, filled_bytes;
  _Atomic int64_t waits;
  _Atomic int64_t device_bytes;                   /* in use now */
  _Atomic int64_t objects;                        /* all that has been made and not released */
  _Atomic int64_t refused_objects, refused_bytes; /* of those, what a failing call did not release */
  _Atomic int64_t launches, comparisons, graphs_made, graph_launches;
  _Atomic int32_t grid[3], block[3]; /* of the last launch */
} CudaDoubleCounts;

extern CudaDoubleCounts cuda_double_counts;

/* Exported under the name cuda_double_failure. All calls are numbered from 1. From `first` to `last` they give `error`
 * and do nothing, but a wait still waits. */
typedef struct {
  _Atomic int64_t calls;
  _Atomic int64_t first, last;
  _Atomic CUresult error;
  void (*on_failure)(const char *symbol); /* or null */
} CudaDoubleFailure;

/* Each counts a call, and gives its error if it is one that must fail. */
CUresult double_next_result(const char *symbol);
CUresult double_next_release(const char *symbol, size_t device_bytes);

#define DOUBLE_MAY_FAIL() TRY(double_next_result(__func__))
#define DOUBLE_MAY_REFUSE_RELEASE(device_bytes) TRY(double_next_release(__func__, device_bytes))

enum { DOUBLE_ERROR_INVALID_CONTEXT = 201, DOUBLE_ERROR_ILLEGAL_ADDRESS = 700 };

struct CUfunc_st {
  CUfunction next; /* of its module */
  HybCpuKernel kernel;
  CUcontext context;
  int most_shared_bytes;
  size_t arguments_size;
  bool compares;
};

/* The one that has a watchdog. */
enum { DOUBLE_DISPLAY_GPU = 2 };

int64_t double_setting(const char *name, int64_t otherwise);
int64_t double_architecture(void);
int64_t double_memory_bytes(void);
bool double_has_context(void);
CUcontext double_context(void);
/* Whether it is in the memory of a GPU other than the current one. */
bool double_is_foreign(const void *address);
/* Does the copies queued on `stream`; for the null stream, those of all blocking streams. */
void double_flush(CUstream stream);
/* Makes a module's variable count as memory of the current GPU. */
CUresult double_adopt(void *memory, size_t size);
/* Whether all of the range is in one allocation of this kind. */
bool double_is_on_device(const void *address, size_t size);
bool double_is_pinned(const void *address, size_t size);
/* Queues `work`, which frees its argument, like a copy. */
CUresult double_enqueue_work(void (*work)(void *), void *argument, CUstream stream);
/* A launch of the kernel of gpu/compare.h. */
CUresult double_compare(const DriverKernelNode *kernel, CUstream stream);
/* cuLaunchKernel, as a part of another call. */
CUresult double_launch(const DriverKernelNode *kernel, CUstream stream);

#define DOUBLE_DECLARE(name, suffix, ...) CUresult name##suffix(__VA_ARGS__);
DRIVER_FUNCTIONS(DOUBLE_DECLARE)
DRIVER_OPENGL_FUNCTIONS(DOUBLE_DECLARE)

#endif
