#include "gpu/lane.h"

#include "support/report.h"

#include <stdlib.h>
#include <string.h>

enum {
  QUEUE_OFFSET = MAILBOX_PARTS * sizeof(HybLaunchState),
  FRAME_OFFSET = QUEUE_OFFSET + HYB_QUEUE_BYTES,
  DEVICE_BYTES = FRAME_OFFSET + HYB_FRAME_BYTES,
  PINNED_BYTES = MAILBOX_RESULT_OFFSET + HYB_MOST_HOST_RESULT_BYTES,
};
_Static_assert(FRAME_OFFSET % 256 == 0, "the frame is aligned as an allocation is");

static CUresult connect(Mailbox *mailbox, void *pinned, void *memory) {
  CUdeviceptr mapped = 0;
  TRY(driver.cuMemHostGetDevicePointer(&mapped, pinned, 0));
  TRY(driver.cuMemsetD8Async(driver_address(memory), 0, DEVICE_BYTES, NULL));
  TRY(driver.cuStreamSynchronize(NULL));
  *mailbox = (Mailbox){pinned, driver_pointer(mapped), memory, (uint8_t *)memory + QUEUE_OFFSET};
  memset(pinned, 0, PINNED_BYTES);
  return CUDA_SUCCESS;
}

CUresult mailbox_create(Device *device, Mailbox *mailbox) {
  void *pinned = NULL;
  void *memory = NULL;
  TRY(pool_allocate_pinned(&pinned, PINNED_BYTES, CU_MEMHOSTALLOC_DEVICEMAP));
  CUresult result = pool_allocate_unpooled(&device->pool, DEVICE_BYTES, &memory);
  if (result == CUDA_SUCCESS) result = connect(mailbox, pinned, memory);
  if (result == CUDA_SUCCESS) return result;
  if (memory != NULL) driver.cuMemFree(driver_address(memory));
  driver.cuMemFreeHost(pinned);
  return result;
}

bool mailbox_take_fault(const Mailbox *mailbox, int32_t parts, HybFault *fault) {
  bool found = false;
  for (int32_t i = 0; i < parts; i++) {
    Mailbox part = mailbox_part(mailbox, i);
    if (!mailbox_has_fault(&part)) continue;
    if (!found) *fault = *part.fault;
    found = true;
    __atomic_store_n(&part.fault->kind, HYB_FAULT_NONE, __ATOMIC_RELEASE);
  }
  return found;
}

CUresult mailbox_clear_state(const Mailbox *mailbox, CUstream stream) {
  return driver.cuMemsetD8Async(driver_address(mailbox->state), 0, DEVICE_BYTES, stream);
}

CUresult mailbox_clear_queue(const Mailbox *mailbox, CUstream stream) {
  return driver.cuMemsetD8Async(driver_address(mailbox->stages), 0, (size_t)HYB_QUEUE_BYTES, stream);
}

static CUresult create_lane(Device *device, Lane **created) {
  void *window = NULL;
  TRY(pool_allocate_pinned(&window, COMPARE_REPORT_BYTES(LANE_WINDOW_BYTES), 0));
  Lane *lane = calloc(1, sizeof *lane);
  CUresult result = lane != NULL ? mailbox_create(device, &lane->mailbox) : CUDA_ERROR_OUT_OF_MEMORY;
  if (result != CUDA_SUCCESS) {
    free(lane);
    driver.cuMemFreeHost(window);
    return result;
  }
  lane->window = window;
  *created = lane;
  return CUDA_SUCCESS;
}

CUresult lane_take(Device *device, Lane **lane) {
  system_lock(&device->lock);
  *lane = device->idle_lanes;
  if (*lane != NULL) device->idle_lanes = (*lane)->next;
  system_unlock(&device->lock);
  return *lane != NULL ? CUDA_SUCCESS : create_lane(device, lane);
}

void lane_return(Device *device, Lane *lane) {
  system_lock(&device->lock);
  lane->next = device->idle_lanes;
  device->idle_lanes = lane;
  system_unlock(&device->lock);
}

CUresult lane_open_stream(Lane *lane) {
  if (lane->stream == NULL) TRY(WITH_ROOM(driver.cuStreamCreate(&lane->stream, CU_STREAM_NON_BLOCKING)));
  if (lane->earlier_work == NULL) TRY(WITH_ROOM(driver.cuEventCreate(&lane->earlier_work, CU_EVENT_DISABLE_TIMING)));
  TRY(driver.cuEventRecord(lane->earlier_work, NULL));
  return driver.cuStreamWaitEvent(lane->stream, lane->earlier_work, 0);
}

CUresult lane_sleep(Lane *lane, CUstream stream) {
  /* Waking up takes longer than a small kernel. */
  const double spinning_milliseconds = 0.25;
  for (double end = system_milliseconds() + spinning_milliseconds; system_milliseconds() < end;) {
    CUresult result = driver.cuStreamQuery(stream);
    if (result != CUDA_ERROR_NOT_READY) return result;
  }
  if (lane->kernel_ended == NULL)
    TRY(WITH_ROOM(driver.cuEventCreate(&lane->kernel_ended, CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC)));
  TRY(driver.cuEventRecord(lane->kernel_ended, stream));
  return driver.cuEventSynchronize(lane->kernel_ended);
}
