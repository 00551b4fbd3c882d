#include "request/resident.h"

#include "request/resident_users.h"
#include "request/span_watch.h"
#include "satellites/satellite.h"
#include "support/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Callers read `host`, `device` and `status` without the lock, so each is stored only once what it promises is true. */
typedef struct {
  HybResident shown;
  HybResidentOwner owner; /* or zeros */
  ResidentUsers users;    /* entered before the lock is taken */
  HybResident *target;    /* or null: see hyb_resident_point_to */
  void **pointer;         /* to it, in the host's side */
  Lock lock;
  _Atomic(Device *) home;  /* the GPU that `device` and `status` speak of; null on the stand-in */
  uint64_t replicas;       /* a bit for each other GPU that has the same bytes, if the status is IN_STEP */
  void *own[MOST_DEVICES]; /* on each GPU, to free */
  void *adopted;           /* stands for the memory on one GPU */
  const Device *adopter;
  _Atomic(SpanWatch *) watch; /* once a span to write through has been given out */
  _Atomic bool is_closed;
  _Atomic bool host_has_results; /* of a CPU kernel: the refresh that programs do after a launch must not undo them */
} Resident;

/* The host's own stores count as reading: the status tells of them, and only a kernel's on the device must end first.
 */
static const ResidentUse host_use = {.copy = COPY_ON_HOST};
static const ResidentUse sole_use = {.copy = ALL_COPIES, .writes = true};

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

static void *allocate_zeros(const HybResidentOwner *owner, int64_t size) {
  return owner->allocate != NULL ? owner->allocate(owner->context, size) : calloc(1, (size_t)size);
}

HybStatus hyb_resident_create_owned(int64_t size, const HybResidentOwner *owner, HybResident **resident) {
  *resident = NULL;
  if (size < 0) return FAIL(HYB_ERROR_ARGUMENT, "a resident array cannot have %" PRId64 " bytes", size);
  Resident *created = allocate_zeros(owner, sizeof *created);
  if (created == NULL) return FAIL(HYB_ERROR_MEMORY, "out of memory for a resident array");
  *created = (Resident){.shown.size = size, .owner = *owner, .users.queue = LOCK_INITIALIZER, .lock = LOCK_INITIALIZER};
  if (owner->collect != NULL) pool_set_collector(owner->collect);
  *resident = &created->shown;
  return HYB_OK;
}

HybStatus hyb_resident_create(int64_t size, HybResident **resident) {
  return hyb_resident_create_owned(size, &(HybResidentOwner){0}, resident);
}

static HybStatus refuse_closed(void) {
  return FAIL(HYB_ERROR_CLOSED, "a resident array has been disposed");
}

/* Unless it fails, `leave` must follow. */
static HybStatus enter(Resident *resident, ResidentUse use) {
  resident_users_enter(&resident->users, use);
  if (resident->is_closed) {
    resident_users_leave(&resident->users);
    return refuse_closed();
  }
  system_lock(&resident->lock);
  return HYB_OK;
}

static HybStatus leave(Resident *resident, HybStatus status) {
  system_unlock(&resident->lock);
  resident_users_leave(&resident->users);
  return status;
}

static void free_sides(const Resident *resident) {
  for (int32_t ordinal = 0; ordinal < MOST_DEVICES; ordinal++) {
    if (resident->own[ordinal] == NULL) continue;
    /* Nobody could be told of a failure, and there is no later chance, so each step is tried. */
    CUcontext found = NULL;
    device_visit(device_opened(ordinal), &found);
    driver.cuCtxSynchronize(); /* a launch that did not wait may still use it */
    driver.cuMemFree(driver_address(resident->own[ordinal]));
    device_opened(ordinal)->pool.held_bytes -= allocated_size(resident);
    device_leave(device_opened(ordinal), found);
  }
}

HybStatus hyb_resident_close(HybResident *shown) {
  Resident *resident = (Resident *)shown;
  TRY(enter(resident, sole_use));
  resident->is_closed = true;
  HybStatus status = HYB_OK;
  if (resident->watch != NULL) {
    status = span_watch_stop(resident->watch);
    span_watch_destroy(resident->watch);
    resident->watch = NULL;
  }
  free_sides(resident);
  return leave(resident, status);
}

void hyb_resident_destroy(HybResident *resident) {
  if (resident == NULL) return;
  hyb_resident_close(resident);
  free(resident->host);
  free(resident);
}

static void report_copy(const Resident *resident, const Device *gpu, const char *action) {
  if (gpu != NULL) report_step("%s a resident array of %" PRId64 " bytes", action, resident->shown.size);
}

/* `gpu` is null on the stand-in. */
static HybStatus copy(const Resident *resident, Device *gpu, void *host, void *device, HybBufferFlags direction) {
  int64_t size = resident->shown.size;
  bool uploads = direction == HYB_BUFFER_UPLOAD;
  if (gpu == NULL) {
    if (host != device) memmove(uploads ? device : host, uploads ? host : device, (size_t)size);
    return HYB_OK;
  }
  CUcontext found = NULL;
  CUresult result = device_visit(gpu, &found);
  if (result == CUDA_SUCCESS) result = ring_copy_one(&gpu->ring, host, device, size, direction, "a resident array");
  CUresult left = device_leave(gpu, found);
  return driver_check(result != CUDA_SUCCESS ? result : left, uploads ? "upload" : "download", "a resident array");
}

static bool is_watched(const Resident *resident, const void *side) {
  return resident->watch != NULL && side != resident->shown.host;
}

static HybStatus download(Resident *resident, void *host, bool *host_is_newer) {
  void *side = resident->shown.device;
  if (side == NULL) return HYB_OK;
  report_copy(resident, resident->home, "downloading");
  return is_watched(resident, side) ? span_watch_download(resident->watch, resident->home, side, host_is_newer)
                                    : copy(resident, resident->home, host, side, HYB_BUFFER_DOWNLOAD);
}

/* A side that is new takes the other's bytes whatever the status: there is nothing else that it could mean. */
static HybStatus update_host(Resident *resident, bool always) {
  HybResident *shown = &resident->shown;
  bool is_new = shown->host == NULL;
  if (resident->host_has_results && status_of(resident) == HYB_RESIDENT_DEVICE_NEEDS_REFRESH) return HYB_OK;
  if (!is_new && !always && status_of(resident) != HYB_RESIDENT_HOST_NEEDS_REFRESH) return HYB_OK;
  void *host = is_new ? allocate_zeros(&resident->owner, allocated_size(resident)) : shown->host;
  if (host == NULL)
    return FAIL(HYB_ERROR_MEMORY, "out of host memory for a resident array of %" PRId64 " bytes", shown->size);
  bool host_is_newer = false;
  HybStatus status = download(resident, host, &host_is_newer);
  if (status != HYB_OK && status != HYB_ERROR_STALE_SPAN) {
    if (is_new && resident->owner.allocate == NULL) free(host);
    return status;
  }
  set_status(resident, host_is_newer ? HYB_RESIDENT_DEVICE_NEEDS_REFRESH : HYB_RESIDENT_IN_STEP);
  resident->replicas = 0;
  __atomic_store_n(&shown->host, host, __ATOMIC_RELEASE);
  return status;
}

static HybStatus open_host(Resident *resident) {
  TRY(update_host(resident, false));
  HybStatus status = resident->watch != NULL ? span_watch_stop(resident->watch) : HYB_OK;
  set_status(resident, HYB_RESIDENT_DEVICE_NEEDS_REFRESH);
  return status;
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
  TRY(pool_check(pool_allocate_unpooled(&gpu->pool, size, &resident->own[gpu->ordinal]), size, "a resident array"));
  gpu->pool.held_bytes += size;
  return HYB_OK;
}

static HybStatus clear_side(Resident *resident, Device *gpu) {
  CUdeviceptr side = driver_address(side_on(resident, gpu));
  CUresult result = driver.cuMemsetD8Async(side, 0, (size_t)allocated_size(resident), NULL);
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

static void hold_stores(Resident *resident, bool awaits_them) {
  __atomic_store_n(&resident->shown.is_uploading, 1, __ATOMIC_SEQ_CST);
  if (awaits_them && resident->owner.await_stores != NULL) resident->owner.await_stores(resident->owner.context);
}

void resident_hold_stores(HybResident *shown) {
  hold_stores((Resident *)shown, true);
}

void resident_admit_stores(HybResident *shown) {
  __atomic_store_n(&shown->is_uploading, 0, __ATOMIC_RELEASE);
}

/* Makes `side` the home, with the host's bytes. */
static HybStatus upload(Resident *resident, Device *gpu, void *side) {
  HybResident *shown = &resident->shown;
  hold_stores(resident, side != shown->host);
  report_copy(resident, gpu, "uploading");
  HybStatus status = is_watched(resident, side) ? span_watch_upload(resident->watch, gpu, side)
                                                : copy(resident, gpu, shown->host, side, HYB_BUFFER_UPLOAD);
  if (status == HYB_OK) set_home(resident, gpu, side, HYB_RESIDENT_IN_STEP);
  resident_admit_stores(shown);
  return status;
}

/* Gives the GPU's side the host's bytes, or zeros if the host has none yet. */
static HybStatus upload_home(Resident *resident, Device *gpu) {
  TRY(on_gpu(resident, gpu, allocate_side));
  void *side = side_on(resident, gpu);
  if (resident->shown.host != NULL) return upload(resident, gpu, side);
  if (side != resident->shown.device) TRY(on_gpu(resident, gpu, clear_side));
  set_home(resident, gpu, side, HYB_RESIDENT_IN_STEP);
  return HYB_OK;
}

static HybStatus upload_to_stand_in(Resident *resident) {
  HybResident *shown = &resident->shown;
  if (shown->device == NULL) TRY(update_host(resident, false));
  if (shown->host != NULL) return upload(resident, NULL, shown->device != NULL ? shown->device : shown->host);
  set_home(resident, NULL, shown->device, HYB_RESIDENT_IN_STEP);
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
  if (is_device_current(resident) && gpu != resident->home) TRY(update_host(resident, false));
  if (!is_device_current(resident)) return upload_home(resident, gpu);
  uint64_t bit = UINT64_C(1) << gpu->ordinal;
  if (gpu == resident->home || (resident->replicas & bit) != 0) return HYB_OK;
  TRY(on_gpu(resident, gpu, allocate_side));
  report_copy(resident, gpu, "uploading");
  TRY(copy(resident, gpu, resident->shown.host, side_on(resident, gpu), HYB_BUFFER_UPLOAD));
  resident->replicas |= bit;
  return HYB_OK;
}

HybStatus hyb_resident_use_host(HybResident *shown) {
  Resident *resident = (Resident *)shown;
  TRY(enter(resident, host_use));
  return leave(resident, update_host(resident, false));
}

static HybStatus start_watch(Resident *resident) {
  if (resident->watch == NULL) resident->watch = span_watch_create(resident->shown.host, resident->shown.size);
  return resident->watch != NULL ? HYB_OK : FAIL(HYB_ERROR_MEMORY, "out of host memory for a resident array's span");
}

HybStatus hyb_resident_write_host(HybResident *shown, int32_t is_for_span) {
  Resident *resident = (Resident *)shown;
  TRY(enter(resident, host_use));
  HybStatus status = open_host(resident);
  return leave(resident, status == HYB_OK && is_for_span ? start_watch(resident) : status);
}

HybStatus hyb_resident_use_device(HybResident *shown) {
  Resident *resident = (Resident *)shown;
  HybBuffer buffer = {.resident = shown};
  const Device *home = resident->home;
  int32_t ordinal = home != NULL ? home->ordinal : device_chosen();
  TRY(residents_enter(&buffer, 1, hyb_device_is_stand_in() ? COPY_ON_HOST : ordinal));
  system_lock(&resident->lock);
  return leave(resident, update_device(resident, false));
}

HybStatus hyb_resident_refresh_host(HybResident *shown) {
  Resident *resident = (Resident *)shown;
  TRY(enter(resident, host_use));
  return leave(resident, update_host(resident, true));
}

HybStatus hyb_resident_refresh_device(HybResident *shown) {
  Resident *resident = (Resident *)shown;
  TRY(enter(resident, sole_use));
  return leave(resident, update_device(resident, true));
}

HybStatus hyb_resident_refresh_device_from_spans(HybResident *shown) {
  Resident *resident = (Resident *)shown;
  TRY(enter(resident, sole_use));
  return leave(resident, update_device(resident, status_of(resident) != HYB_RESIDENT_HOST_NEEDS_REFRESH));
}

HybStatus hyb_resident_set_status(HybResident *shown, HybResidentStatus status) {
  Resident *resident = (Resident *)shown;
  TRY(enter(resident, sole_use));
  if (resident->watch != NULL && status == HYB_RESIDENT_DEVICE_NEEDS_REFRESH) span_watch_forget(resident->watch);
  set_status(resident, status);
  return leave(resident, HYB_OK);
}

void hyb_resident_adopt_device(HybResident *shown, void *device) {
  Resident *resident = (Resident *)shown;
  if (enter(resident, sole_use) != HYB_OK) return;
  /* If the GPU cannot be opened, the first use says so. */
  Device *gpu = resident->home;
  if (gpu != NULL || hyb_device_is_stand_in() || device_require(&gpu) == HYB_OK) {
    resident->adopted = device;
    resident->adopter = gpu;
    resident->home = gpu;
    resident->replicas = 0;
    __atomic_store_n(&shown->device, device, __ATOMIC_RELEASE);
  }
  leave(resident, HYB_OK);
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

/* Null unless the kernel's side has the newest bytes. It needs no lock: set_home stores the home first, and a side
 * never moves. */
static void *current_side(const Resident *resident, const Device *gpu) {
  if (gpu == NULL)
    return resident->shown.device == NULL ? __atomic_load_n(&resident->shown.host, __ATOMIC_ACQUIRE) : NULL;
  if (status_of(resident) == HYB_RESIDENT_DEVICE_NEEDS_REFRESH || resident->home != gpu ||
      __atomic_load_n(&resident->shown.device, __ATOMIC_ACQUIRE) == NULL)
    return NULL;
  return side_on(resident, gpu);
}

HybStatus hyb_resident_address(HybResident *shown, const HybSatellite *satellite, void **address) {
  Resident *resident = (Resident *)shown;
  Device *gpu = satellite->is_cuda ? device_opened(device_chosen()) : NULL;
  if (satellite->is_cuda && gpu == NULL) TRY(device_require(&gpu));
  *address = address_for(resident, gpu);
  if (*address != NULL) return HYB_OK;
  TRY(enter(resident, gpu != NULL ? (ResidentUse){.copy = gpu->ordinal} : host_use));
  /* Only a launch uploads: until then the host may still write through a span. */
  HybStatus status = gpu != NULL ? on_gpu(resident, gpu, allocate_side) : update_for(resident, NULL);
  *address = address_for(resident, gpu);
  return leave(resident, status);
}

void hyb_resident_point_to(HybResident *shown, int64_t offset, HybResident *target) {
  Resident *resident = (Resident *)shown;
  resident->target = target;
  resident->pointer = (void **)((uint8_t *)shown->host + offset);
}

/* The buffer's resident memory, unless it has none or is used only with its target, whose users stand for its own. */
static Resident *with_users(const HybBuffer *buffer) {
  Resident *resident = (Resident *)buffer->resident;
  return resident != NULL && resident->target == NULL ? resident : NULL;
}

static ResidentUse use_by_launch(const HybBuffer *buffer, int32_t copy) {
  const Resident *resident = (const Resident *)buffer->resident;
  bool is_apart = copy == COPY_ON_HOST && resident->adopted != NULL && resident->adopter == NULL;
  return (ResidentUse){.copy = is_apart ? COPY_ON_STAND_IN : copy, .writes = (buffer->flags & HYB_BUFFER_WRITTEN) != 0};
}

static void leave_all(const HybBuffer *buffers, int32_t count) {
  for (int32_t i = 0; i < count; i++)
    if (with_users(&buffers[i]) != NULL) resident_users_leave(&with_users(&buffers[i])->users);
}

/* It waits for one buffer at a time, as a user of no other. */
static void enter_all(const HybBuffer *buffers, int32_t count, int32_t copy, bool writes_alone) {
  int32_t awaited = -1;
  for (int32_t i = 0; i < count; i++) {
    Resident *resident = with_users(&buffers[i]);
    if (resident == NULL || i == awaited) continue;
    ResidentUse use = use_by_launch(&buffers[i], copy);
    if (writes_alone && use.writes) use = sole_use;
    if (resident_users_try_enter(&resident->users, use)) continue;
    leave_all(buffers, i);
    if (awaited > i) leave_all(&buffers[awaited], 1);
    resident_users_enter(&resident->users, use);
    awaited = i;
    i = -1;
  }
}

static bool has_unseen_writes(Resident *resident) {
  /* Another thread's upload may have begun before this thread's last write. */
  if (__atomic_load_n(&resident->shown.is_uploading, __ATOMIC_ACQUIRE)) {
    system_lock(&resident->lock);
    system_unlock(&resident->lock);
  }
  return !span_watch_admits_launch(resident->watch);
}

/* The first buffer that is closed, or whose host side has changed behind its status; else null. */
static HybResident *find_unfit(const HybBuffer *buffers, int32_t count, int32_t copy) {
  for (int32_t i = 0; i < count; i++) {
    Resident *resident = with_users(&buffers[i]);
    if (resident == NULL) continue;
    bool needs_check = resident->watch != NULL && use_by_launch(&buffers[i], copy).copy != COPY_ON_HOST;
    if (resident->is_closed || (needs_check && has_unseen_writes(resident))) return buffers[i].resident;
  }
  return NULL;
}

static HybStatus enter_fit(const HybBuffer *buffers, int32_t count, int32_t copy, bool writes_alone) {
  for (;;) {
    enter_all(buffers, count, copy, writes_alone);
    HybResident *unfit = find_unfit(buffers, count, copy);
    if (unfit == NULL) return HYB_OK;
    leave_all(buffers, count);
    TRY(hyb_resident_write_host(unfit, false));
  }
}

HybStatus residents_enter(const HybBuffer *buffers, int32_t count, int32_t copy) {
  return enter_fit(buffers, count, copy, false);
}

HybStatus residents_enter_for_trial(const HybBuffer *buffers, int32_t count, int32_t copy) {
  return enter_fit(buffers, count, copy, true);
}

void residents_leave(const HybBuffer *buffers, int32_t count, bool has_waited) {
  for (int32_t i = 0; i < count; i++) {
    Resident *resident = with_users(&buffers[i]);
    if (resident == NULL) continue;
    if (has_waited && (buffers[i].flags & HYB_BUFFER_WRITTEN) != 0 && is_watched(resident, resident->shown.device) &&
        status_of(resident) == HYB_RESIDENT_HOST_NEEDS_REFRESH)
      span_watch_after_launch(resident->watch, resident->home, resident->shown.device);
    resident_users_leave(&resident->users);
  }
}

/* Only now can the target not be given other memory. */
static HybStatus update_pointer(Resident *resident, Device *gpu) {
  HybBuffer target = {.resident = resident->target, .address = address_for((Resident *)resident->target, gpu)};
  if (target.address != NULL && target.address == __atomic_load_n(resident->pointer, __ATOMIC_ACQUIRE)) return HYB_OK;
  TRY(resident_before_launch(&target, gpu));
  system_lock(&resident->lock);
  set_status(resident, HYB_RESIDENT_DEVICE_NEEDS_REFRESH);
  __atomic_store_n(resident->pointer, target.address, __ATOMIC_RELEASE);
  system_unlock(&resident->lock);
  return HYB_OK;
}

HybStatus resident_before_launch(HybBuffer *buffer, Device *gpu) {
  Resident *resident = (Resident *)buffer->resident;
  if (resident->target != NULL) TRY(update_pointer(resident, gpu));
  buffer->address = current_side(resident, gpu);
  if (buffer->address != NULL) return HYB_OK;
  system_lock(&resident->lock);
  HybStatus status = update_for(resident, gpu);
  buffer->address = address_for(resident, gpu);
  /* A watch would take a CPU kernel's stores for those of a span. */
  if (status == HYB_OK && (buffer->flags & HYB_BUFFER_WRITTEN) != 0 && buffer->address == resident->shown.host &&
      buffer->address != resident->shown.device)
    status = open_host(resident);
  system_unlock(&resident->lock);
  return status;
}

HybStatus resident_before_replacing(HybBuffer *buffer, Device *gpu) {
  Resident *resident = (Resident *)buffer->resident;
  /* Only an upload starts a watch. */
  if (resident->watch != NULL) return resident_before_launch(buffer, gpu);
  system_lock(&resident->lock);
  HybStatus status = side_on(resident, gpu) != NULL ? HYB_OK : on_gpu(resident, gpu, allocate_side);
  buffer->address = side_on(resident, gpu);
  system_unlock(&resident->lock);
  return status;
}

Device *resident_gpu(const HybResident *shown) {
  const Resident *resident = (const Resident *)shown;
  bool has_side = __atomic_load_n(&shown->device, __ATOMIC_ACQUIRE) != NULL;
  return has_side && status_of(resident) != HYB_RESIDENT_DEVICE_NEEDS_REFRESH ? resident->home : NULL;
}

bool resident_is_unused(const HybResident *shown) {
  return __atomic_load_n(&shown->host, __ATOMIC_ACQUIRE) == NULL &&
         __atomic_load_n(&shown->device, __ATOMIC_ACQUIRE) == NULL;
}

void resident_after_launch(const HybBuffer *buffer, Device *gpu) {
  Resident *resident = (Resident *)buffer->resident;
  if ((buffer->flags & HYB_BUFFER_WRITTEN) == 0) return;
  bool is_on_device = gpu != NULL || buffer->address == resident->shown.device;
  if (is_on_device ? gpu != NULL && status_of(resident) == HYB_RESIDENT_HOST_NEEDS_REFRESH && resident->home == gpu
                   : resident->host_has_results && status_of(resident) == HYB_RESIDENT_DEVICE_NEEDS_REFRESH)
    return;
  system_lock(&resident->lock);
  if (is_on_device) {
    set_home(resident, gpu, buffer->address, HYB_RESIDENT_HOST_NEEDS_REFRESH);
  } else {
    resident->host_has_results = true;
    set_status(resident, HYB_RESIDENT_DEVICE_NEEDS_REFRESH);
  }
  system_unlock(&resident->lock);
}
