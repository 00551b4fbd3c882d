#include "gpu/device.h"

#include <hybridizer/hosting.h>

int32_t hyb_next_memory_usage(int32_t ordinal, HybMemoryUsage *usage) {
  for (; ordinal < MOST_DEVICES; ordinal++) {
    Device *device = device_opened(ordinal);
    if (device == NULL) continue;
    int64_t idle = pool_idle_bytes(&device->pool), held = device->pool.held_bytes;
    *usage = (HybMemoryUsage){held > idle ? held - idle : 0, idle, device->properties.total_global_memory, ordinal, 0};
    return 1;
  }
  return 0;
}
