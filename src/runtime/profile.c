#include "profile.h"

#include "buffer_names.h"
#include "settings.h"

#include <stdlib.h>
#include <string.h>

/* Smaller arrays travel with the arguments at no cost worth advice. */
#define LEAST_REPEAT_BYTES KIB

enum { REMEMBERED_CONTENTS = 1 << 14 };

static Lock lock = LOCK_INITIALIZER;
static KernelProfile *kernels;
/* Hashes of what has crossed either way. Addresses would not do, since the collector moves arrays. */
static uint64_t contents[REMEMBERED_CONTENTS];

static _Thread_local KernelProfile *launching;
static _Thread_local bool is_replaying;

static void print_at_exit(void) {
  system_lock(&lock);
  profile_print(kernels);
  system_unlock(&lock);
}

/* Null if nothing is to be counted, or without memory. */
static KernelProfile *find_kernel(const HybSatellite *satellite, const HybEntryPoint *entry) {
  if (!settings()->profiles) return NULL;
  system_lock(&lock);
  KernelProfile **link = &kernels;
  while (*link != NULL && (*link)->entry != entry) link = &(*link)->next;
  if (*link == NULL && (*link = malloc(sizeof **link)) != NULL) {
    **link = (KernelProfile){.entry = entry, .satellite = satellite};
    if (link == &kernels) (void)atexit(print_at_exit);
  }
  KernelProfile *found = *link;
  system_unlock(&lock);
  return found;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}

/* Whether these bytes have been noted before. */
static bool note_contents(const HybBuffer *buffer) {
  uint64_t hash = (uint64_t)buffer->size;
  uint64_t word = 0;
  int64_t whole = buffer->size / 8 * 8;
  for (int64_t offset = 0; offset < whole; offset += 8) {
    memcpy(&word, (const uint8_t *)buffer->host + offset, sizeof word);
    hash = mix(hash, word);
  }
  memcpy(&word, (const uint8_t *)buffer->host + whole, (size_t)(buffer->size - whole));
  hash = mix(hash, word);
  return __atomic_exchange_n(&contents[hash % REMEMBERED_CONTENTS], hash, __ATOMIC_RELAXED) == hash;
}

static void count_repeat(KernelProfile *kernel, const char *name, int64_t bytes) {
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

static bool is_watched(const HybBuffer *buffer, HybBufferFlags direction) {
  return buffer->resident == NULL && buffer->size >= LEAST_REPEAT_BYTES && (buffer->flags & (int32_t)direction) != 0;
}

/* The arrays without a name count as one, once for each launch. */
static void find_repeats(KernelProfile *kernel, const Launch *launch) {
  int64_t unnamed_bytes = 0;
  for (int32_t i = 0; i < launch->request->buffer_count; i++) {
    const HybBuffer *buffer = &launch->request->buffers[i];
    char name[BUFFER_NAME_BYTES];
    if (!is_watched(buffer, HYB_BUFFER_UPLOAD) || !note_contents(buffer)) continue;
    if (buffer_name(launch, i, name))
      count_repeat(kernel, name, buffer->size);
    else
      unnamed_bytes += buffer->size;
  }
  if (unnamed_bytes > 0) count_repeat(kernel, "", unnamed_bytes);
}

HybStatus profile_launch(Launch *launch, HybStatus (*function)(Launch *)) {
  const HybLaunch *request = launch->request;
  KernelProfile *kernel = launching = find_kernel(request->satellite, launch->entry);
  if (kernel != NULL && !is_replaying) find_repeats(kernel, launch);
  Span span;
  span_begin(&span, "%s", launch->entry->name);
  HybStatus status = function(launch);
  span_end(&span, 0);
  launching = NULL;
  for (int32_t i = 0; i < request->buffer_count && kernel != NULL; i++)
    if (is_watched(&request->buffers[i], HYB_BUFFER_DOWNLOAD)) note_contents(&request->buffers[i]);
  return status;
}

void profile_replay_begin(Span *span) {
  span_begin(span, "replay");
  is_replaying = true;
}

void profile_replay_end(const Span *span) {
  is_replaying = false;
  span_end(span, 0);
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
