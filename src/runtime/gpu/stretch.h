/* stretch.h: a part of a host buffer that crosses the bus in one manner. */
#ifndef RUNTIME_STRETCH_H
#define RUNTIME_STRETCH_H

#include "gpu/driver.h"
#include "support/changes.h"

/* Of every buffer on the device, and of every stretch of a launch. */
enum { STRETCH_ALIGNMENT = 256 };

typedef enum {
  STRETCH_STAYS,              /* it does not come back */
  STRETCH_COPIED = 1,         /* all of it comes back */
  STRETCH_HOST_COMPARED = 2,  /* all of it crosses, and what differs from a snapshot on the host is stored */
  STRETCH_DEVICE_COMPARED = 4 /* what differs from a snapshot on the device crosses, and is stored */
} StretchReturn;

typedef struct {
  uint8_t *host;
  uint8_t *device;
  uint8_t *snapshot; /* of the bytes that were uploaded, if it is compared */
  int64_t size;      /* not 0 */
  StretchReturn returns;
  ChangeHints hints;
  bool is_uploaded;
  bool is_small; /* its buffer is too small for the ring */
} Stretch;

typedef struct Comparer Comparer;

/* Puts it in pinned memory, for an upload. */
void stretch_stage(const Stretch *stretch, uint8_t *pinned);

/* The two steps of a download through pinned memory, which has room for a report if the device compares. The first
 * queues the way of `span` there. Once it has arrived, the second takes a part of it on to the host. */
CUresult stretch_request(const Comparer *comparer, const Stretch *span, uint8_t *pinned, CUstream stream);
void stretch_deliver(const Stretch *span, const uint8_t *pinned, const Stretch *part);

#endif
