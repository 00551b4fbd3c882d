/* lane.h: the small fixed memory that a GPU launch needs, made once and handed from launch to launch. */
#ifndef RUNTIME_LANE_H
#define RUNTIME_LANE_H

#include "gpu/device.h"

#include <hybridizer/launch.h>

#define LANE_WINDOW_BYTES MIB

enum { MAILBOX_PARTS = MOST_COPY_THREADS };

/* Where a kernel reports. It has a fault and a state for each part of a launch that can run beside the others. */
typedef struct {
  HybFault *fault;        /* pinned; its kind is HYB_FAULT_NONE between launches */
  HybFault *mapped_fault; /* the same, at the GPU's address for it */
  HybLaunchState *state;  /* on the device, zeros at first */
  void *stages;           /* on the device */
} Mailbox;

struct Lane {
  Lane *next;
  Mailbox mailbox;
  bool state_is_dirty;
  uint8_t *window; /* pinned; small buffers pass through it */
  /* Each is made when it is first needed. */
  CUstream stream; /* waits for no other by itself */
  CUevent earlier_work, kernel_ended;
};

CUresult mailbox_create(Device *device, Mailbox *mailbox);

static inline Mailbox mailbox_part(const Mailbox *mailbox, int32_t part) {
  return (Mailbox){mailbox->fault + part, mailbox->mapped_fault + part, mailbox->state + part, mailbox->stages};
}

static inline void mailbox_connect(const Mailbox *mailbox, HybContext *context) {
  context->fault = mailbox->mapped_fault;
  context->state = mailbox->state;
  context->stages = mailbox->stages;
}

/* Where a staged kernel that gives way says how to go on. `faults` is `fault` or `mapped_fault` of a whole mailbox. */
static inline int32_t *mailbox_resume_point(HybFault *faults) {
  return (int32_t *)(faults + MAILBOX_PARTS);
}

enum { MAILBOX_RESULT_OFFSET = (MAILBOX_PARTS * sizeof(HybFault) + sizeof(int32_t) + 63) / 64 * 64 };

/* Where a kernel leaves a HYB_LAUNCH_HOST_RESULT, likewise. */
static inline void *mailbox_result(HybFault *faults) {
  return (uint8_t *)faults + MAILBOX_RESULT_OFFSET;
}

/* Of the first part. */
static inline bool mailbox_has_fault(const Mailbox *mailbox) {
  return __atomic_load_n(&mailbox->fault->kind, __ATOMIC_ACQUIRE) != HYB_FAULT_NONE;
}

/* Gives one of the faults of the first parts and forgets them all. Kernels record no other until the state is cleared.
 */
bool mailbox_take_fault(const Mailbox *mailbox, int32_t parts, HybFault *fault);
/* The first clears the queue and the frame too. */
CUresult mailbox_clear_state(const Mailbox *mailbox, CUstream stream);
CUresult mailbox_clear_queue(const Mailbox *mailbox, CUstream stream);

CUresult lane_take(Device *device, Lane **lane);
void lane_return(Device *device, Lane *lane);

/* Makes the lane's stream wait for all that is now queued on the null stream, and on those that wait for that one. */
CUresult lane_open_stream(Lane *lane);
/* As cuStreamSynchronize, which keeps a core busy. */
CUresult lane_sleep(Lane *lane, CUstream stream);

#endif
