#include "gpu/staging.h"

#include <string.h>

void stretch_stage(const Stretch *stretch, uint8_t *pinned) {
  memcpy(pinned, stretch->host, (size_t)stretch->size);
  /* Reading the host again could give other bytes. */
  if (stretch->returns == STRETCH_HOST_COMPARED && stretch->snapshot != pinned)
    memcpy(stretch->snapshot, pinned, (size_t)stretch->size);
}

CUresult stretch_request(const Comparer *comparer, const Stretch *span, uint8_t *pinned, CUstream stream) {
  if (span->returns == STRETCH_DEVICE_COMPARED) return compare_start(comparer, span, pinned, stream);
  return driver.cuMemcpyDtoHAsync(pinned, driver_address(span->device), (size_t)span->size, stream);
}

void stretch_deliver(const Stretch *span, const uint8_t *pinned, const Stretch *part) {
  const uint8_t *bytes = pinned + (part->device - span->device);
  if (part->returns == STRETCH_DEVICE_COMPARED)
    compare_store(span, pinned, part);
  else if (part->returns == STRETCH_HOST_COMPARED)
    changes_merge(part->host, bytes, part->snapshot, part->size, part->hints);
  else
    memcpy(part->host, bytes, (size_t)part->size);
}
