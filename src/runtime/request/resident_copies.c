/* resident_copies.c: fills and copies of parts of resident memory, on a GPU. Each takes its turn and marks what it
 * wrote as a launch does, so the choice of that GPU can cost time but no write. */
#include "request/resident.h"

#include "profile/profile.h"
#include "support/report.h"
#include "support/settings.h"

#include <inttypes.h>
#include <string.h>

static const char part[] = "part of a resident array";

/* The first byte of a box, where the work is done. */
typedef struct {
  uint8_t *start;
  int64_t row_stride, plane_stride;
  bool is_on_host;
} Box;

typedef struct {
  const HybPlace *to, *from; /* no `from` in a fill */
  HybExtent extent;
  const uint8_t *element;
  int64_t element_size;
} Job;

static int64_t size_of(HybExtent extent) {
  return extent.row_size * extent.rows * extent.planes;
}

static Box box_at(Box box, int64_t plane, int64_t row) {
  box.start += plane * box.plane_stride + row * box.row_stride;
  return box;
}

/* Rows and planes without gaps between them need no calls of their own. */
static HybExtent join_rows(HybExtent extent, const Box *first, const Box *second) {
  if (extent.rows > 1 && (first->row_stride != extent.row_size || second->row_stride != extent.row_size)) return extent;
  int64_t plane = extent.row_size * extent.rows;
  bool is_dense = first->plane_stride == plane && second->plane_stride == plane;
  return is_dense ? (HybExtent){plane * extent.planes, 1, 1} : (HybExtent){plane, 1, extent.planes};
}

static CUresult copy_run(Device *gpu, Box to, Box from, int64_t size) {
  if (to.is_on_host) return ring_copy_one(&gpu->ring, to.start, from.start, size, HYB_BUFFER_DOWNLOAD, part);
  if (from.is_on_host) return ring_copy_one(&gpu->ring, from.start, to.start, size, HYB_BUFFER_UPLOAD, part);
  return driver.cuMemcpyAsync(driver_address(to.start), driver_address(from.start), (size_t)size, NULL);
}

static DriverRows rows_of(Box box) {
  return (DriverRows){.memory_type = box.is_on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                      .host = box.start,
                      .device = driver_address(box.start),
                      .pitch = (size_t)box.row_stride};
}

static CUresult copy_rows(Box to, Box from, int64_t row_size, int64_t rows) {
  DriverCopy2D copy = {rows_of(from), rows_of(to), (size_t)row_size, (size_t)rows};
  bool is_observed = (to.is_on_host || from.is_on_host) && settings()->is_observed;
  Span span;
  if (is_observed) span_begin(&span, "%s %s", to.is_on_host ? "download" : "upload", part);
  CUresult result = driver.cuMemcpy2DUnaligned((const CUDA_MEMCPY2D *)&copy);
  if (is_observed) profile_copy(&span, to.is_on_host ? HYB_BUFFER_DOWNLOAD : HYB_BUFFER_UPLOAD, row_size * rows);
  return result;
}

static CUresult copy_plane(Device *gpu, Box to, Box from, int64_t row_size, int64_t rows) {
  /* That is the driver's longest pitch. */
  if (rows > 1 && to.row_stride <= INT32_MAX && from.row_stride <= INT32_MAX)
    return copy_rows(to, from, row_size, rows);
  for (int64_t row = 0; row < rows; row++) TRY(copy_run(gpu, box_at(to, 0, row), box_at(from, 0, row), row_size));
  return CUDA_SUCCESS;
}

static CUresult copy_box(Device *gpu, Box to, Box from, HybExtent extent) {
  extent = join_rows(extent, &to, &from);
  if (extent.rows == 1) {
    to.row_stride = to.plane_stride;
    from.row_stride = from.plane_stride;
    return copy_plane(gpu, to, from, extent.row_size, extent.planes);
  }
  for (int64_t plane = 0; plane < extent.planes; plane++)
    TRY(copy_plane(gpu, box_at(to, plane, 0), box_at(from, plane, 0), extent.row_size, extent.rows));
  return CUDA_SUCCESS;
}

static uintptr_t end_of(Box box, HybExtent extent) {
  return (uintptr_t)(box_at(box, extent.planes - 1, extent.rows - 1).start + extent.row_size);
}

/* The driver's copies must not overlap. */
static CUresult move_box(Device *gpu, Box to, Box from, HybExtent extent) {
  if ((uintptr_t)to.start >= end_of(from, extent) || (uintptr_t)from.start >= end_of(to, extent))
    return copy_box(gpu, to, from, extent);
  PoolBlock *block = NULL;
  TRY(pool_take(&gpu->pool, size_of(extent), &block));
  Box scratch = {block->address, extent.row_size, extent.row_size * extent.rows, false};
  CUresult result = copy_box(gpu, scratch, from, extent);
  if (result == CUDA_SUCCESS) result = copy_box(gpu, to, scratch, extent);
  CUresult waited = driver.cuStreamSynchronize(NULL);
  pool_return(&gpu->pool, block);
  return result != CUDA_SUCCESS ? result : waited;
}

static int64_t least(int64_t first, int64_t second) {
  return first < second ? first : second;
}

static bool repeats_every(const Job *job, int64_t period) {
  return job->element_size % period == 0 &&
         memcmp(job->element, job->element + period, (size_t)(job->element_size - period)) == 0;
}

/* What the driver cannot set is copied from the part that is done, which doubles each time. */
static CUresult fill_run(const Job *job, uint8_t *start, int64_t size) {
  CUdeviceptr address = driver_address(start);
  uint32_t word = 0;
  if (repeats_every(job, 1)) return driver.cuMemsetD8Async(address, *job->element, (size_t)size, NULL);
  if (repeats_every(job, sizeof word) && address % sizeof word == 0) {
    memcpy(&word, job->element, sizeof word);
    return driver.cuMemsetD32Async(address, word, (size_t)size / sizeof word, NULL);
  }
  TRY(driver.cuMemcpyHtoDAsync(address, job->element, (size_t)job->element_size, NULL));
  for (int64_t done = job->element_size; done < size; done *= 2)
    TRY(driver.cuMemcpyAsync(driver_address(start + done), address, (size_t)least(done, size - done), NULL));
  return CUDA_SUCCESS;
}

static CUresult fill_box(Device *gpu, const Job *job, Box box) {
  HybExtent extent = join_rows(job->extent, &box, &box);
  TRY(fill_run(job, box.start, extent.row_size));
  for (int64_t done = 1; done < extent.rows; done *= 2)
    TRY(copy_plane(gpu, box_at(box, 0, done), box, extent.row_size, least(done, extent.rows - done)));
  for (int64_t done = 1; done < extent.planes; done *= 2) {
    HybExtent more = {extent.row_size, extent.rows, least(done, extent.planes - done)};
    TRY(copy_box(gpu, box_at(box, done, 0), box, more));
  }
  return CUDA_SUCCESS;
}

static Box box_of(const HybPlace *place, const HybBuffer *buffer) {
  uintptr_t start = (uintptr_t)buffer->address + (uintptr_t)place->start;
  return (Box){(uint8_t *)start, place->row_stride, place->plane_stride, place->resident == NULL};
}

/* A launch that did not wait may still use the memory. */
static CUresult work(Device *gpu, const Job *job, const HybBuffer buffers[2]) {
  TRY(driver.cuCtxSynchronize());
  Box to = box_of(job->to, &buffers[0]);
  CUresult result =
      job->from != NULL ? move_box(gpu, to, box_of(job->from, &buffers[1]), job->extent) : fill_box(gpu, job, to);
  CUresult waited = driver.cuStreamSynchronize(NULL);
  return result != CUDA_SUCCESS ? result : waited;
}

static bool replaces_all(const Job *job) {
  return job->to->resident != NULL && size_of(job->extent) == job->to->resident->size;
}

static HybStatus prepare_and_work(Device *gpu, const Job *job, HybBuffer buffers[2]) {
  if (buffers[1].resident != NULL) TRY(resident_before_launch(&buffers[1], gpu));
  if (buffers[0].resident != NULL)
    TRY(replaces_all(job) ? resident_before_replacing(&buffers[0], gpu) : resident_before_launch(&buffers[0], gpu));
  CUcontext found = NULL;
  CUresult result = device_visit(gpu, &found);
  if (result == CUDA_SUCCESS) result = work(gpu, job, buffers);
  /* After a failure, a side that was out of date stays so. */
  if (buffers[0].resident != NULL && (result == CUDA_SUCCESS || resident_gpu(buffers[0].resident) == gpu))
    resident_after_launch(&buffers[0], gpu);
  CUresult left = device_leave(gpu, found);
  return driver_check(result != CUDA_SUCCESS ? result : left, job->from != NULL ? "copy" : "fill", "a resident array");
}

static HybStatus run(Device *gpu, const Job *job, int32_t *is_done) {
  *is_done = gpu != NULL;
  if (gpu == NULL) return HYB_OK;
  HybBuffer buffers[2] = {{.resident = job->to->resident, .flags = HYB_BUFFER_WRITTEN},
                          {.resident = job->from != NULL ? job->from->resident : NULL}};
  /* As in a launch, one memory is listed once. */
  int32_t count = buffers[0].resident == buffers[1].resident ? 1 : 2;
  TRY(residents_enter(buffers, count, gpu->ordinal));
  report_step("%s %" PRId64 " bytes of a resident array",
              job->from == NULL             ? "filling"
              : job->from->resident == NULL ? "uploading"
              : job->to->resident == NULL   ? "downloading"
                                            : "copying",
              size_of(job->extent));
  HybStatus status = prepare_and_work(gpu, job, buffers);
  residents_leave(buffers, count, true);
  return status;
}

HybStatus hyb_resident_fill(const HybPlace *place, const HybExtent *extent, const void *element, int64_t element_size,
                            int32_t *is_done) {
  return run(resident_gpu(place->resident), &(Job){place, NULL, *extent, element, element_size}, is_done);
}

HybStatus hyb_resident_copy(const HybPlace *to, const HybPlace *from, const HybExtent *extent, int32_t *is_done) {
  Job job = {.to = to, .from = from, .extent = *extent};
  Device *gpu = resident_gpu(from->resident != NULL ? from->resident : to->resident);
  /* The rest of the destination is not worth bringing to that GPU. */
  if (from->resident != NULL && to->resident != NULL && resident_gpu(to->resident) != gpu && !replaces_all(&job) &&
      !resident_is_unused(to->resident))
    gpu = NULL;
  return run(gpu, &job, is_done);
}
