/* hosting.h: the part of the runtime's interface for long-lived hosts: plug-ins, logs and metrics. */
#ifndef HYBRIDIZER_HOSTING_H
#define HYBRIDIZER_HOSTING_H

#include <hybridizer/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As hyb_satellite_load, but each call loads a copy of what the file holds now, and leaves the file free to be
 * replaced. */
HYB_API HybStatus hyb_satellite_open(const char *path, const char *flavor, HybSatellite **satellite);
/* Frees such a copy, after its launches on streams have ended. Nothing else may still use it. */
HYB_API void hyb_satellite_close(HybSatellite *satellite);

typedef enum { HYB_LOG_DEBUG = 1, HYB_LOG_WARNING = 3 } HybLogLevel;

/* Any thread may call it, holding locks of the runtime's. */
typedef void (*HybLogHandler)(int32_t level, const char *message);

/* Sends notices and the HYBRIDIZER_VERBOSE log to the handler in place of stderr. */
HYB_API void hyb_set_log_handler(HybLogHandler handler);
/* Each takes a function back, if it is the one in use. The second is for HybResidentOwner.collect. */
HYB_API void hyb_forget_log_handler(HybLogHandler handler);
HYB_API void hyb_forget_collector(void (*collect)(void));

typedef struct {
  int64_t uploaded, downloaded; /* bytes */
  double kernel_seconds;        /* 0 for a launch that does not wait */
} HybUsage;

/* The second gives what this thread has used since the first. They may nest. */
HYB_API void hyb_usage_begin(HybUsage *usage);
HYB_API void hyb_usage_end(HybUsage *usage);

/* By all threads so far. */
HYB_API void hyb_copied_bytes(int64_t *to_device, int64_t *to_host);

typedef struct {
  int64_t used; /* by resident data and running launches */
  int64_t idle; /* in the pool */
  int64_t total;
  int32_t device;
  int32_t unused;
} HybMemoryUsage;

/* Of the first GPU from `ordinal` on that has been opened; 0 if there is none. It starts no driver. */
HYB_API int32_t hyb_next_memory_usage(int32_t ordinal, HybMemoryUsage *usage);

#ifdef __cplusplus
}
#endif

#endif
