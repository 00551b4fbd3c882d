/* profile_report.h: the counts of HYBRIDIZER_PROFILE, and the table and the advice that it prints from them. */
#ifndef RUNTIME_PROFILE_REPORT_H
#define RUNTIME_PROFILE_REPORT_H

#include <hybridizer/runtime.h>
#include <stdbool.h>

typedef struct {
  int64_t bytes;
  double milliseconds;
} Traffic;

/* Arrays that launches sent although the device had had the same bytes. */
typedef struct Repeat {
  struct Repeat *next;
  int64_t count;
  int64_t bytes;
  char name[];
} Repeat;

typedef struct KernelProfile {
  struct KernelProfile *next;
  const HybEntryPoint *entry; /* null for the copies that no launch made */
  const char *flavor;
  int64_t launches;
  int64_t replayed; /* of those */
  double milliseconds;
  double occupied_milliseconds; /* each launch's time, weighted by its occupancy */
  double narrow_milliseconds;   /* of launches whose shape, the user's, left multiprocessors idle */
  Traffic uploads, downloads;
  Repeat *repeats;
} KernelProfile;

/* Prints the table and the advice to stderr. */
void profile_print(const KernelProfile *kernels);

#endif
