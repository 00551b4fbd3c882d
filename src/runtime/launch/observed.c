#include "launch/observed.h"

#include "profile/profile.h"
#include "request/buffer_names.h"

#include <string.h>

/* Smaller arrays travel with the arguments at no cost worth advice. */
#define LEAST_REPEAT_BYTES KIB

enum { REMEMBERED_CONTENTS = 1 << 14 };

/* Hashes of what has crossed either way. Addresses would not do, since the collector moves arrays. */
static uint64_t contents[REMEMBERED_CONTENTS];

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

static bool is_watched(const Launch *launch, const HybBuffer *buffer, HybBufferFlags direction) {
  return buffer->size >= LEAST_REPEAT_BYTES && launch_copies(launch, buffer, direction);
}

/* The arrays without a name count as one, once for each launch. */
static void find_repeats(const Launch *launch) {
  int64_t unnamed_bytes = 0;
  for (int32_t i = 0; i < launch->request->buffer_count; i++) {
    const HybBuffer *buffer = &launch->request->buffers[i];
    char name[BUFFER_NAME_BYTES];
    if (!is_watched(launch, buffer, HYB_BUFFER_UPLOAD) || !note_contents(buffer)) continue;
    if (buffer_name(launch, i, name))
      profile_repeat(name, buffer->size);
    else
      unnamed_bytes += buffer->size;
  }
  if (unnamed_bytes > 0) profile_repeat("", unnamed_bytes);
}

HybStatus launch_observed(Launch *launch, HybStatus (*run)(Launch *)) {
  const HybLaunch *request = launch->request;
  bool is_counted = profile_launch_begin(request->satellite->manifest->flavor, launch->entry);
  if (is_counted && !profile_is_replaying()) find_repeats(launch);
  Span span;
  span_begin(&span, "%s", launch->entry->name);
  HybStatus status = run(launch);
  span_end(&span, 0);
  profile_launch_end();
  for (int32_t i = 0; i < request->buffer_count && is_counted; i++)
    if (is_watched(launch, &request->buffers[i], HYB_BUFFER_DOWNLOAD)) note_contents(&request->buffers[i]);
  return status;
}
