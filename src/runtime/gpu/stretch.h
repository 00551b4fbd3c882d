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

#endif
