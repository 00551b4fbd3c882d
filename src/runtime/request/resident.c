#include "request/resident.h"

#include "satellites/satellite.h"
#include "support/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Callers read `host`, `device` and `status` without the lock, so each is stored only once what it promises is true. */
typedef struct {
  HybResident shown;
  Lock lock;
  _Atomic(Device *) home;  /* the GPU that `device` and `status` speak of; null on the stand-in */
  uint64_t replicas;       /* a bit for each other GPU that has the same bytes, if the status is IN_STEP */
  void *own[MOST_DEVICES]; /* on each GPU, to free */
  void *adopted;           /* stands for the memory on one GPU */
  const Device *adopter;
  _Atomic bool is_downloading;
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

static void free_sides(const Resident *resident) {
  for (int32_t ordinal = 0; ordinal < MOST_DEVICES; ordinal++) {
    if (resident->own[ordinal] == NULL) continue;
    /* Nobody could be told of a failure, and there is no later chance, so each step is tried. */
    CUcontext found = NULL;
    device_visit(device_opened(ordinal), &found);
    driver.cuCtxSynchronize(); /* a launch that did not wait may still use it */
    driver.cuMemFree(driver_address(resident->own[ordinal]));
    device_leave(device_opened(ordinal), found);
  }
}

void hyb_resident_destroy(HybResident *shown) {
  Resident *resident = (Resident *)shown;
  if (resident == NULL) return;
  free_sides(resident);
  free(shown->host);
  free(resident);
}

/* `gpu` is null on the stand-in. */
static HybStatus copy(const Resident *resident, Device *gpu, void *host, void *device, HybBufferFlags direction) {
  int64_t size = resident->shown.size;
  bool uploads = direction == HYB_BUFFER_UPLOAD;
  if (gpu == NULL) {
    if (host != device) memmove(uploads ? device : host, uploads ? host : device, (size_t)size);
    return HYB_OK;
  }
  report_step("%s a resident array of %" PRId64 " bytes", uploads ? "uploading" : "downloading", size);
  CUcontext found = NULL;
  CUresult result = device_visit(gpu, &found);
  if (result == CUDA_SUCCESS) result = ring_copy_one(&gpu->ring, host, device, size, direction, "a resident array");
  CUresult left = device_leave(gpu, found);
  return driver_check(result != CUDA_SUCCESS ? result : left, uploads ? "upload" : "download", "a resident array");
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
  resident->is_downloading = true;
  HybStatus status =
      shown->device != NULL ? copy(resident, resident->home, host, shown->device, HYB_BUFFER_DOWNLOAD) : HYB_OK;
  if (status == HYB_OK) set_status(resident, HYB_RESIDENT_IN_STEP);
  resident->is_downloading = false;
  if (status != HYB_OK) {
    if (is_new) free(host);
    return status;
  }
  resident->replicas = 0;
  __atomic_store_n(&shown->host, host, __ATOMIC_RELEASE);
  return HYB_OK;
}

static void *side_on(const Resident *resident, const Device *gpu) {
  return resident->adopter == gpu && resident->adopted != NULL ? resident->adopted : resident->own[gpu->ordinal];
}

static HybStatus on_gpu(Resident *resident, Device *gpu, HybStatus (*step)(Resident *, Device *)) {
  CUcontext found = NULL;
  HybStatus status = driver_check(device_visit(gpu, &found), "open", "the GPU");
  if (status == HYB_OK) status = step(resident, gpu);
  CUresult left = device_leave(gpu, found);
  return status != HYB_OK ? status : driver_check(left, "leave", "the GPU of a resident array");
}

/* This and the next are steps for on_gpu. */
static HybStatus allocate_side(Resident *resident, Device *gpu) {
  int64_t size = allocated_size(resident);
  if (side_on(resident, gpu) != NULL) return HYB_OK;
  return pool_check(pool_allocate_unpooled(&gpu->pool, size, &resident->own[gpu->ordinal]), size, "a resident array");
}

/* Gives the GPU's side the host's bytes, or zeros if the host has none yet. */
static HybStatus fill_side(Resident *resident, Device *gpu) {
  bool is_new = side_on(resident, gpu) != resident->shown.device || resident->shown.device == NULL;
  TRY(allocate_side(resident, gpu));
  void *side = side_on(resident, gpu);
  if (resident->shown.host != NULL) return copy(resident, gpu, resident->shown.host, side, HYB_BUFFER_UPLOAD);
  if (!is_new) return HYB_OK;
  CUresult result = driver.cuMemsetD8Async(driver_address(side), 0, (size_t)allocated_size(resident), NULL);
  if (result == CUDA_SUCCESS) result = driver.cuStreamSynchronize(NULL);
  return driver_check(result, "clear", "a resident array");
}

static bool is_device_current(const Resident *resident) {
  return resident->shown.device != NULL && status_of(resident) != HYB_RESIDENT_DEVICE_NEEDS_REFRESH;
}

static void set_home(Resident *resident, Device *gpu, void *side, HybResidentStatus status) {
  resident->home = gpu;
  resident->replicas = 0;
  resident->host_has_results = false;
  set_status(resident, status);
  __atomic_store_n(&resident->shown.device, side, __ATOMIC_RELEASE);
}

static HybStatus upload_home(Resident *resident, Device *gpu) {
  TRY(on_gpu(resident, gpu, fill_side));
  set_home(resident, gpu, side_on(resident, gpu), HYB_RESIDENT_IN_STEP);
  return HYB_OK;
}

static HybStatus upload_to_stand_in(Resident *resident) {
  HybResident *shown = &resident->shown;
  if (shown->device == NULL) TRY(update_host(resident, false));
  void *side = shown->device != NULL ? shown->device : shown->host;
  if (shown->host != NULL) TRY(copy(resident, NULL, shown->host, side, HYB_BUFFER_UPLOAD));
  set_home(resident, NULL, side, HYB_RESIDENT_IN_STEP);
  return HYB_OK;
}

static HybStatus update_device(Resident *resident, bool always) {
  if (!always && is_device_current(resident)) return HYB_OK;
  if (hyb_device_is_stand_in()) return upload_to_stand_in(resident);
  Device *gpu = resident->home;
  if (gpu == NULL) TRY(device_require(&gpu));
  return upload_home(resident, gpu);
}

/* No side is freed or moved for another's sake, so several GPUs can read the array at once. */
static HybStatus update_gpu(Resident *resident, Device *gpu) {
  if (!is_device_current(resident)) return upload_home(resident, gpu);
  if (gpu == resident->home) return HYB_OK;
  uint64_t bit = UINT64_C(1) << gpu->ordinal;
  TRY(update_host(resident, false));
  if ((resident->replicas & bit) == 0) TRY(on_gpu(resident, gpu, fill_side));
  resident->replicas |= bit;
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
  /* If the GPU cannot be opened, the first use says so. */
  Device *gpu = resident->home;
  if (gpu != NULL || hyb_device_is_stand_in() || device_require(&gpu) == HYB_OK) {
    resident->adopted = device;
    resident->adopter = gpu;
    resident->home = gpu;
    resident->replicas = 0;
    __atomic_store_n(&shown->device, device, __ATOMIC_RELEASE);
  }
  system_unlock(&resident->lock);
}

/* To CPU kernels the stand-in is what the GPU is to CUDA kernels. */
static bool is_on_stand_in(const Resident *resident) {
  return resident->shown.device != NULL && hyb_device_is_stand_in();
}

static void *address_for(const Resident *resident, const Device *gpu) {
  if (gpu != NULL) return side_on(resident, gpu);
  return is_on_stand_in(resident) ? resident->shown.device : resident->shown.host;
}

static HybStatus update_for(Resident *resident, Device *gpu) {
  if (gpu != NULL) return update_gpu(resident, gpu);
  return is_on_stand_in(resident) ? update_device(resident, false) : update_host(resident, false);
}

/* Null unless the GPU has the newest bytes. It needs no lock: set_home stores the home first, and a side never moves.
 */
static void *current_side(const Resident *resident, const Device *gpu) {
  if (gpu == NULL || status_of(resident) == HYB_RESIDENT_DEVICE_NEEDS_REFRESH || resident->home != gpu ||
      __atomic_load_n(&resident->shown.device, __ATOMIC_ACQUIRE) == NULL)
    return NULL;
  return side_on(resident, gpu);
}

HybStatus hyb_resident_address(HybResident *shown, const HybSatellite *satellite, void **address) {
  Resident *resident = (Resident *)shown;
  Device *gpu = satellite->is_cuda ? device_opened(device_chosen()) : NULL;
  if (satellite->is_cuda && gpu == NULL) TRY(device_require(&gpu));
  *address = current_side(resident, gpu);
  if (*address != NULL) return HYB_OK;
  system_lock(&resident->lock);
  HybStatus status = HYB_OK;
  /* Only a launch uploads: until then the host may still write through a span. */
  if (address_for(resident, gpu) == NULL)
    status = gpu != NULL ? on_gpu(resident, gpu, allocate_side) : update_for(resident, NULL);
  *address = address_for(resident, gpu);
  system_unlock(&resident->lock);
  return status;
}

HybStatus resident_before_launch(HybBuffer *buffer, Device *gpu) {
  Resident *resident = (Resident *)buffer->resident;
  buffer->address = current_side(resident, gpu);
  if (buffer->address != NULL) return HYB_OK;
  system_lock(&resident->lock);
  HybStatus status = update_for(resident, gpu);
  buffer->address = address_for(resident, gpu);
  system_unlock(&resident->lock);
  return status;
}

void resident_after_launch(const HybBuffer *buffer, Device *gpu) {
  Resident *resident = (Resident *)buffer->resident;
  if ((buffer->flags & HYB_BUFFER_WRITTEN) == 0) return;
  /* A download that is under way may have missed this launch, and is about to say that the sides are in step. */
  if (gpu != NULL && !resident->is_downloading && status_of(resident) == HYB_RESIDENT_HOST_NEEDS_REFRESH &&
      resident->home == gpu)
    return;
  system_lock(&resident->lock);
  if (gpu != NULL || buffer->address == resident->shown.device) {
    set_home(resident, gpu, buffer->address, HYB_RESIDENT_HOST_NEEDS_REFRESH);
  } else {
    resident->host_has_results = true;
    set_status(resident, HYB_RESIDENT_DEVICE_NEEDS_REFRESH);
  }
  system_unlock(&resident->lock);
}
