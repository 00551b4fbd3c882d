#include "profile/usage.h"

atomic_int usage_measurements;

static _Atomic int64_t uploaded, downloaded;
static _Thread_local HybUsage own;

void usage_add_copy(HybBufferFlags direction, int64_t bytes) {
  if (bytes == 0) return;
  bool uploads = direction == HYB_BUFFER_UPLOAD;
  *(uploads ? &uploaded : &downloaded) += bytes;
  if (usage_is_measured()) *(uploads ? &own.uploaded : &own.downloaded) += bytes;
}

void usage_add_kernel(double milliseconds) {
  own.kernel_seconds += milliseconds / 1000;
}

void hyb_usage_begin(HybUsage *usage) {
  usage_measurements++;
  *usage = own;
}

void hyb_usage_end(HybUsage *usage) {
  usage_measurements--;
  *usage = (HybUsage){own.uploaded - usage->uploaded, own.downloaded - usage->downloaded,
                      own.kernel_seconds - usage->kernel_seconds};
}

void hyb_copied_bytes(int64_t *to_device, int64_t *to_host) {
  *to_device = uploaded;
  *to_host = downloaded;
}
