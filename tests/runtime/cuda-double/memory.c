/* memory.c: the double's memory, streams and events. */
#include "system/memory.h"
#include "double.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* As CUmemorytype. */
typedef enum { PAGEABLE, PINNED, DEVICE } Kind;

typedef struct Allocation {
  struct Allocation *next;
  uint8_t *memory;
  size_t size;
  Kind kind;
  CUcontext context;
} Allocation;

struct CUstream_st {
  bool blocking;
};

struct CUevent_st {
  CUstream stream;
  int64_t after; /* the number of the last operation queued before it */
  double milliseconds;
};

/* A call of `work` with `to`; or else a copy, or a fill if `from` is null. */
typedef struct Operation {
  struct Operation *next;
  int64_t number;
  CUstream stream;
  void *to;
  const void *from;
  size_t size;
  int value;
  void (*work)(void *);
} Operation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Allocation *allocations;
static Operation *operations;
static _Atomic int64_t operation_count;

static bool is_blocking(CUstream stream) {
  return stream == NULL || stream->blocking;
}

/* The null stream and the blocking streams wait for each other. */
static void flush_until(CUstream stream, int64_t last, bool all_streams) {
  pthread_mutex_lock(&lock);
  for (Operation **link = &operations; *link != NULL && (*link)->number <= last;) {
    Operation *operation = *link;
    if (!all_streams && operation->stream != stream && !(is_blocking(stream) && is_blocking(operation->stream))) {
      link = &operation->next;
      continue;
    }
    if (operation->work != NULL)
      operation->work(operation->to);
    else if (operation->from != NULL)
      memmove(operation->to, operation->from, operation->size);
    else
      memset(operation->to, operation->value, operation->size);
    *link = operation->next;
    free(operation);
  }
  pthread_mutex_unlock(&lock);
}

void double_flush(CUstream stream) {
  flush_until(stream, INT64_MAX, false);
}

static CUresult enqueue(Operation operation) {
  if (!double_has_context()) return DOUBLE_ERROR_INVALID_CONTEXT;
  if (double_is_foreign(operation.to) || double_is_foreign(operation.from)) return DOUBLE_ERROR_ILLEGAL_ADDRESS;
  Operation *queued = malloc(sizeof *queued);
  if (queued == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  *queued = operation;
  pthread_mutex_lock(&lock);
  queued->number = ++operation_count;
  Operation **link = &operations;
  while (*link != NULL) link = &(*link)->next;
  *link = queued;
  pthread_mutex_unlock(&lock);
  return CUDA_SUCCESS;
}

/* PAGEABLE unless all of the range is in one allocation. */
static Kind kind_of(const void *address, size_t size) {
  Kind kind = PAGEABLE;
  pthread_mutex_lock(&lock);
  for (const Allocation *allocation = allocations; allocation != NULL; allocation = allocation->next) {
    uintptr_t offset = (uintptr_t)address - (uintptr_t)allocation->memory;
    if (offset < allocation->size && size <= allocation->size - offset) kind = allocation->kind;
  }
  pthread_mutex_unlock(&lock);
  return kind;
}

bool double_is_on_device(const void *address, size_t size) {
  return kind_of(address, size) == DEVICE && !double_is_foreign(address);
}

bool double_is_pinned(const void *address, size_t size) {
  return kind_of(address, size) == PINNED;
}

CUresult double_enqueue_work(void (*work)(void *), void *argument, CUstream stream) {
  return enqueue((Operation){.stream = stream, .to = argument, .work = work});
}

bool double_is_foreign(const void *address) {
  bool is_foreign = false;
  pthread_mutex_lock(&lock);
  for (const Allocation *allocation = allocations; allocation != NULL; allocation = allocation->next)
    if ((uintptr_t)address - (uintptr_t)allocation->memory < allocation->size)
      is_foreign = allocation->kind == DEVICE && allocation->context != double_context();
  pthread_mutex_unlock(&lock);
  return is_foreign;
}

static size_t size_of(const void *address) {
  size_t size = 0;
  pthread_mutex_lock(&lock);
  for (const Allocation *allocation = allocations; allocation != NULL; allocation = allocation->next)
    if (allocation->memory == address) size = allocation->size;
  pthread_mutex_unlock(&lock);
  return size;
}

static CUresult list_allocation(void *memory, size_t size, Kind kind) {
  Allocation *allocation = malloc(sizeof *allocation);
  if (allocation == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  pthread_mutex_lock(&lock);
  *allocation = (Allocation){allocations, memory, size, kind, double_context()};
  allocations = allocation;
  pthread_mutex_unlock(&lock);
  return CUDA_SUCCESS;
}

CUresult double_adopt(void *memory, size_t size) {
  return size_of(memory) > 0 ? CUDA_SUCCESS : list_allocation(memory, size, DEVICE);
}

static CUresult allocate(void **address, size_t size, Kind kind) {
  if (!double_has_context()) return DOUBLE_ERROR_INVALID_CONTEXT;
  if (size == 0) return CUDA_ERROR_INVALID_VALUE;
  if (kind == DEVICE && cuda_double_counts.device_bytes + (int64_t)size > double_memory_bytes())
    return CUDA_ERROR_OUT_OF_MEMORY;
  *address = system_allocate_aligned(256, size);
  if (*address == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  /* Nothing may count on fresh memory being zeros. */
  size_t poisoned = (size_t)double_setting("CUDA_DOUBLE_POISON_BYTES", 1 << 24);
  memset(*address, 0xA5, size < poisoned ? size : poisoned);
  TRY(list_allocation(*address, size, kind));
  cuda_double_counts.objects++;
  if (kind == DEVICE) cuda_double_counts.device_bytes += (int64_t)size;
  ++*(kind == DEVICE ? &cuda_double_counts.allocations : &cuda_double_counts.pinned_allocations);
  return CUDA_SUCCESS;
}

static CUresult release(void *address, Kind kind) {
  if (!double_has_context()) return DOUBLE_ERROR_INVALID_CONTEXT;
  flush_until(NULL, INT64_MAX, true);
  pthread_mutex_lock(&lock);
  Allocation **link = &allocations;
  while (*link != NULL && ((*link)->memory != address || (*link)->kind != kind)) link = &(*link)->next;
  Allocation *allocation = *link;
  if (allocation != NULL) *link = allocation->next;
  pthread_mutex_unlock(&lock);
  if (allocation == NULL) return CUDA_ERROR_INVALID_VALUE;
  cuda_double_counts.objects--;
  if (kind == DEVICE) cuda_double_counts.device_bytes -= (int64_t)allocation->size;
  system_free_aligned(allocation->memory);
  free(allocation);
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes) {
  DOUBLE_MAY_FAIL();
  *total_bytes = (size_t)double_memory_bytes();
  *free_bytes = *total_bytes - (size_t)cuda_double_counts.device_bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
  DOUBLE_MAY_FAIL();
  void *memory = NULL;
  CUresult result = allocate(&memory, size, DEVICE);
  *address = driver_address(memory);
  return result;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  DOUBLE_MAY_REFUSE_RELEASE(size_of(driver_pointer(address)));
  return release(driver_pointer(address), DEVICE);
}

CUresult cuMemHostAlloc(void **address, size_t size, unsigned flags) {
  DOUBLE_MAY_FAIL();
  (void)flags;
  return allocate(address, size, PINNED);
}

CUresult cuMemFreeHost(void *address) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  return release(address, PINNED);
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *device, void *host, unsigned flags) {
  DOUBLE_MAY_FAIL();
  *device = driver_address(host);
  return flags == 0 && kind_of(host, 1) == PINNED ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuPointerGetAttributes(unsigned count, unsigned *attributes, void **answers, CUdeviceptr address) {
  DOUBLE_MAY_FAIL();
  if (count != 1 || attributes[0] != CU_POINTER_ATTRIBUTE_MEMORY_TYPE) return CUDA_ERROR_INVALID_VALUE;
  *(unsigned *)answers[0] = kind_of(driver_pointer(address), 1);
  return CUDA_SUCCESS;
}

static CUresult start_copy(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  Operation copy = {.stream = stream, .to = driver_pointer(to), .from = driver_pointer(from), .size = size};
  CUresult result = enqueue(copy);
  cuda_double_counts.copies++;
  if (kind_of(copy.to, size) != PAGEABLE && kind_of(copy.from, size) != PAGEABLE) return result;
  cuda_double_counts.pageable_copies++;
  double_flush(stream);
  return result;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  DOUBLE_MAY_FAIL();
  return start_copy(to, from, size, stream);
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
  DOUBLE_MAY_FAIL();
  if (kind_of(driver_pointer(to), size) != DEVICE) return CUDA_ERROR_INVALID_VALUE;
  cuda_double_counts.uploaded_bytes += (int64_t)size;
  return start_copy(to, driver_address(from), size, stream);
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t size, CUstream stream) {
  DOUBLE_MAY_FAIL();
  if (kind_of(driver_pointer(from), size) != DEVICE) return CUDA_ERROR_INVALID_VALUE;
  cuda_double_counts.downloaded_bytes += (int64_t)size;
  return start_copy(driver_address(to), from, size, stream);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t size, CUstream stream) {
  DOUBLE_MAY_FAIL();
  if (kind_of(driver_pointer(to), size) == PAGEABLE) return CUDA_ERROR_INVALID_VALUE;
  cuda_double_counts.filled_bytes += (int64_t)size;
  return enqueue((Operation){.stream = stream, .to = driver_pointer(to), .size = size, .value = value});
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  DOUBLE_MAY_FAIL();
  unsigned *words = driver_pointer(to);
  if (!double_is_on_device(words, count * sizeof value) || to % sizeof value != 0) return CUDA_ERROR_INVALID_VALUE;
  cuda_double_counts.filled_bytes += (int64_t)(count * sizeof value);
  double_flush(stream);
  for (size_t i = 0; i < count; i++) words[i] = value;
  return CUDA_SUCCESS;
}

static bool holds_rows(const DriverRows *end, const DriverCopy2D *copy) {
  size_t reach = end->pitch * (copy->rows - 1) + copy->row_size;
  return end->pitch >= copy->row_size &&
         double_is_on_device(driver_pointer(end->device), reach) == (end->memory_type == CU_MEMORYTYPE_DEVICE);
}

CUresult cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D *description) {
  DOUBLE_MAY_FAIL();
  const DriverCopy2D *copy = (const DriverCopy2D *)description;
  if (!holds_rows(&copy->from, copy) || !holds_rows(&copy->to, copy)) return CUDA_ERROR_INVALID_VALUE;
  int64_t size = (int64_t)(copy->row_size * copy->rows);
  if (copy->from.memory_type == CU_MEMORYTYPE_HOST) cuda_double_counts.uploaded_bytes += size;
  if (copy->to.memory_type == CU_MEMORYTYPE_HOST) cuda_double_counts.downloaded_bytes += size;
  double_flush(NULL);
  for (size_t row = 0; row < copy->rows; row++)
    memcpy(driver_pointer(copy->to.device + row * copy->to.pitch),
           driver_pointer(copy->from.device + row * copy->from.pitch), copy->row_size);
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
  cuda_double_counts.waits++;
  flush_until(NULL, INT64_MAX, true);
  return double_has_context() ? double_next_result(__func__) : DOUBLE_ERROR_INVALID_CONTEXT;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  DOUBLE_MAY_FAIL();
  *stream = malloc(sizeof **stream);
  if (*stream == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  cuda_double_counts.objects++;
  (*stream)->blocking = flags != CU_STREAM_NON_BLOCKING;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  cuda_double_counts.waits++;
  double_flush(stream);
  return double_next_result(__func__);
}

/* Every other answer is that the stream is still at work. */
CUresult cuStreamQuery(CUstream stream) {
  DOUBLE_MAY_FAIL();
  static _Thread_local bool is_ready;
  is_ready = !is_ready;
  return is_ready ? cuStreamSynchronize(stream) : CUDA_ERROR_NOT_READY;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  DOUBLE_MAY_FAIL();
  flush_until(event->stream, event->after, false);
  return stream != NULL && flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  cuda_double_counts.objects--;
  double_flush(stream);
  free(stream);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  DOUBLE_MAY_FAIL();
  (void)flags;
  *event = calloc(1, sizeof **event);
  if (*event == NULL) return CUDA_ERROR_OUT_OF_MEMORY;
  cuda_double_counts.objects++;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  DOUBLE_MAY_FAIL();
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  *event = (struct CUevent_st){stream, operation_count, (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6};
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  flush_until(event->stream, event->after, false);
  return double_next_result(__func__);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop) {
  DOUBLE_MAY_FAIL();
  *milliseconds = (float)(stop->milliseconds - start->milliseconds);
  return start->milliseconds > 0 && stop->milliseconds > 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuEventDestroy_v2(CUevent event) {
  DOUBLE_MAY_REFUSE_RELEASE(0);
  cuda_double_counts.objects--;
  free(event);
  return CUDA_SUCCESS;
}
