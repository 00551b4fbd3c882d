/* lane.h: the small fixed memory that a GPU launch needs, made once and handed from launch to launch. */
#ifndef RUNTIME_LANE_H
#define RUNTIME_LANE_H

#include "device.h"

#include <hybridizer/launch.h>

#define LANE_WINDOW_BYTES MIB

/* Where a kernel reports. */
typedef struct {
  HybFault *fault;        /* pinned; its kind is HYB_FAULT_NONE between launches */
  HybFault *mapped_fault; /* the same, at the GPU's address for it */
  HybLaunchState *state;  /* on the device, zeros at first */
  void *stage;            /* on the device */
} Mailbox;

struct Lane {
  Lane *next;
  Mailbox mailbox;
  bool state_is_dirty;
  uint8_t *window; /* pinned; small buffers pass through it */
};

CUresult mailbox_create(Device *device, Mailbox *mailbox);

CUresult lane_take(Device *device, Lane **lane);
void lane_return(Device *device, Lane *lane);

#endif
