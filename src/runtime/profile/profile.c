#include "profile/profile.h"

#include "profile/profile_report.h"
#include "support/settings.h"
#include "system/system.h"

#include <stdlib.h>
#include <string.h>

static Lock lock = LOCK_INITIALIZER;
static KernelProfile *kernels;

static _Thread_local KernelProfile *launching;
static _Thread_local bool is_replaying;

static void print_at_exit(void) {
  system_lock(&lock);
  profile_print(kernels);
  system_unlock(&lock);
}

/* Null if nothing is to be counted, or without memory. */
static KernelProfile *find_kernel(const char *flavor, const HybEntryPoint *entry) {
  if (!settings()->profiles) return NULL;
  system_lock(&lock);
  KernelProfile **link = &kernels;
  while (*link != NULL && (*link)->entry != entry) link = &(*link)->next;
  if (*link == NULL && (*link = malloc(sizeof **link)) != NULL) {
    **link = (KernelProfile){.entry = entry, .flavor = flavor};
    if (link == &kernels) (void)atexit(print_at_exit);
  }
  KernelProfile *found = *link;
  system_unlock(&lock);
  return found;
}

bool profile_launch_begin(const char *flavor, const HybEntryPoint *entry) {
  launching = find_kernel(flavor, entry);
  return launching != NULL;
}

void profile_launch_end(void) {
  launching = NULL;
}

void profile_repeat(const char *name, int64_t bytes) {
  KernelProfile *kernel = launching;
  system_lock(&lock);
  Repeat **link = &kernel->repeats;
  while (*link != NULL && strcmp((*link)->name, name) != 0) link = &(*link)->next;
  size_t name_size = strlen(name) + 1;
  if (*link == NULL && (*link = calloc(1, sizeof **link + name_size)) != NULL) memcpy((*link)->name, name, name_size);
  if (*link != NULL) {
    (*link)->count++;
    (*link)->bytes += bytes;
  }
  system_unlock(&lock);
}

void profile_replay_begin(Span *span) {
  span_begin(span, "replay");
  is_replaying = true;
}

void profile_replay_end(const Span *span) {
  is_replaying = false;
  span_end(span, 0);
}

bool profile_is_replaying(void) {
  return is_replaying;
}

void profile_kernel(double milliseconds, double occupancy, bool is_narrow) {
  KernelProfile *kernel = launching;
  if (kernel == NULL) return;
  system_lock(&lock);
  kernel->launches++;
  kernel->replayed += is_replaying;
  kernel->milliseconds += milliseconds;
  kernel->occupied_milliseconds += milliseconds * occupancy;
  if (is_narrow) kernel->narrow_milliseconds += milliseconds;
  system_unlock(&lock);
}

void profile_copy(const Span *span, HybBufferFlags direction, int64_t bytes) {
  double milliseconds = span_end(span, bytes);
  KernelProfile *kernel = launching != NULL ? launching : find_kernel(NULL, NULL);
  if (kernel == NULL) return;
  system_lock(&lock);
  Traffic *traffic = direction == HYB_BUFFER_UPLOAD ? &kernel->uploads : &kernel->downloads;
  traffic->bytes += bytes;
  traffic->milliseconds += milliseconds;
  system_unlock(&lock);
}
