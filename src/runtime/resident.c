#include "resident.h"

#include "report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Callers read `host`, `device` and `status` without the lock, so each is stored only once what it promises is true. */
typedef struct {
  HybResident shown;
  Lock lock;
  Device *gpu;           /* that holds the device side; null on the stand-in */
  void *own_device;      /* to free */
  bool host_has_results; /* of a CPU kernel: the refresh that programs do after a launch must not undo them */
} Resident;

typedef enum { HOST_SIDE, DEVICE_SIDE } Side;

static int32_t status_of(const Resident *resident) {
  return __atomic_load_n(&resident->shown.status, __ATOMIC_ACQUIRE);
}

static void set_status(Resident *resident, HybResidentStatus status) {
  __atomic_store_n(&resident->shown.status, (int32_t)status, __ATOMIC_RELEASE);
}

/* An empty one needs an address too. */
static int64_t allocated_size(const Resident *resident) {
  return resident->shown.size > 0 ? resident->shown.size : 1;
}

HybStatus hyb_resident_create(int64_t size, HybResident **resident) {
  *resident = NULL;
  if (size < 0) return FAIL(HYB_ERROR_ARGUMENT, "a resident array cannot have %" PRId64 " bytes", size);
  Resident *created = malloc(sizeof *created);
  if (created == NULL) return FAIL(HYB_ERROR_MEMORY, "out of memory for a resident array");
  *created = (Resident){.shown.size = size, .lock = LOCK_INITIALIZER};
  *resident = &created->shown;
  return HYB_OK;
}

static void free_device(const Resident *resident) {
  if (resident->gpu == NULL || resident->own_device == NULL) return;
  if (driver.cuCtxSetCurrent(resident->gpu->context) != CUDA_SUCCESS) return;
  driver.cuCtxSynchronize(); /* a launch that did not wait may still use it */
  driver.cuMemFree(driver_address(resident->own_device));
}

void hyb_resident_destroy(HybResident *shown) {
  Resident *resident = (Resident *)shown;
  if (resident == NULL) return;
  free_device(resident);
  free(shown->host);
  free(resident);
}

static HybStatus copy(Resident *resident, void *host, void *device, HybBufferFlags direction) {
  int64_t size = resident->shown.size;
  bool uploads = direction == HYB_BUFFER_UPLOAD;
  if (hyb_device_is_stand_in()) {
    if (host != device) memmove(uploads ? device : host, uploads ? host : device, (size_t)size);
    return HYB_OK;
  }
  if (resident->gpu == NULL) TRY(device_require(&resident->gpu));
  report_step("%s a resident array of %" PRId64 " bytes", uploads ? "uploading" : "downloading", size);
  CUresult result = driver.cuCtxSetCurrent(resident->gpu->context);
  if (result == CUDA_SUCCESS) result = ring_copy_one(&resident->gpu->ring, host, device, size, direction);
  return driver_check(result, uploads ? "upload" : "download", "a resident array");
}

/* A side that is new takes the other's bytes whatever the status: there is nothing else that it could mean. */
static HybStatus update_host(Resident *resident, bool always) {
  HybResident *shown = &resident->shown;
  bool is_new = shown->host == NULL;
  if (resident->host_has_results && status_of(resident) == HYB_RESIDENT_DEVICE_NEEDS_REFRESH) return HYB_OK;
  if (!is_new && !always && status_of(resident) != HYB_RESIDENT_HOST_NEEDS_REFRESH) return HYB_OK;
  void *host = is_new ? calloc(1, (size_t)allocated_size(resident)) : shown->host;
  if (host == NULL)
    return FAIL(HYB_ERROR_MEMORY, "out of host memory for a resident array of %" PRId64 " bytes", shown->size);
  HybStatus status = shown->device != NULL ? copy(resident, host, shown->device, HYB_BUFFER_DOWNLOAD) : HYB_OK;
  if (status != HYB_OK) {
    if (is_new) free(host);
    return status;
  }
  set_status(resident, HYB_RESIDENT_IN_STEP);
  __atomic_store_n(&shown->host, host, __ATOMIC_RELEASE);
  return HYB_OK;
}

static HybStatus allocate_device(Resident *resident) {
  int64_t size = allocated_size(resident);
  Device *gpu = NULL;
  TRY(device_require(&gpu));
  void *memory = NULL;
  TRY(pool_check(pool_allocate_unpooled(&gpu->pool, size, &memory), size, "a resident array"));
  free_device(resident);
  resident->gpu = gpu;
  resident->own_device = memory;
  if (resident->shown.host != NULL) return HYB_OK;
  CUresult result = driver.cuCtxSetCurrent(gpu->context);
  if (result == CUDA_SUCCESS) result = driver.cuMemsetD8Async(driver_address(memory), 0, (size_t)size, NULL);
  if (result == CUDA_SUCCESS) result = driver.cuStreamSynchronize(NULL);
  return driver_check(result, "clear", "a resident array");
}

static HybStatus update_device(Resident *resident, bool always) {
  HybResident *shown = &resident->shown;
  void *device = shown->device;
  if (device != NULL && !always && status_of(resident) != HYB_RESIDENT_DEVICE_NEEDS_REFRESH) return HYB_OK;
  if (device == NULL) {
    bool stands_in = hyb_device_is_stand_in();
    TRY(stands_in ? update_host(resident, false) : allocate_device(resident));
    device = stands_in ? shown->host : resident->own_device;
  }
  if (shown->host != NULL) TRY(copy(resident, shown->host, device, HYB_BUFFER_UPLOAD));
  resident->host_has_results = false;
  set_status(resident, HYB_RESIDENT_IN_STEP);
  __atomic_store_n(&shown->device, device, __ATOMIC_RELEASE);
  return HYB_OK;
}

static HybStatus update(HybResident *shown, Side side, bool always) {
  Resident *resident = (Resident *)shown;
  system_lock(&resident->lock);
  HybStatus status = side == HOST_SIDE ? update_host(resident, always) : update_device(resident, always);
  system_unlock(&resident->lock);
  return status;
}

HybStatus hyb_resident_use_host(HybResident *resident) {
  return update(resident, HOST_SIDE, false);
}

HybStatus hyb_resident_use_device(HybResident *resident) {
  return update(resident, DEVICE_SIDE, false);
}

HybStatus hyb_resident_refresh_host(HybResident *resident) {
  return update(resident, HOST_SIDE, true);
}

HybStatus hyb_resident_refresh_device(HybResident *resident) {
  return update(resident, DEVICE_SIDE, true);
}

void hyb_resident_adopt_device(HybResident *shown, void *device) {
  Resident *resident = (Resident *)shown;
  system_lock(&resident->lock);
  __atomic_store_n(&shown->device, device, __ATOMIC_RELEASE);
  system_unlock(&resident->lock);
}

HybStatus resident_before_launch(HybBuffer *buffer, const Device *gpu) {
  Resident *resident = (Resident *)buffer->resident;
  HybResident *shown = &resident->shown;
  system_lock(&resident->lock);
  /* To CPU kernels the stand-in is what the GPU is to CUDA kernels. */
  bool on_device = gpu != NULL || (shown->device != NULL && hyb_device_is_stand_in());
  HybStatus status = HYB_OK;
  if (gpu != NULL && resident->gpu != NULL && resident->gpu != gpu)
    status = FAIL(HYB_ERROR_ARGUMENT, "a resident array is on GPU %d, but the launch is on GPU %d",
                  resident->gpu->ordinal, gpu->ordinal);
  else
    status = on_device ? update_device(resident, false) : update_host(resident, false);
  buffer->address = on_device ? shown->device : shown->host;
  system_unlock(&resident->lock);
  return status;
}

void resident_after_launch(const HybBuffer *buffer) {
  Resident *resident = (Resident *)buffer->resident;
  if ((buffer->flags & HYB_BUFFER_WRITTEN) == 0) return;
  system_lock(&resident->lock);
  bool on_device = buffer->address == resident->shown.device;
  resident->host_has_results = !on_device;
  set_status(resident, on_device ? HYB_RESIDENT_HOST_NEEDS_REFRESH : HYB_RESIDENT_DEVICE_NEEDS_REFRESH);
  system_unlock(&resident->lock);
}
