/* changes.h: bringing a kernel's changes into memory that other threads may be using. No other byte is stored, so their
 * writes stay, and a read-only page is safe; and a reader sees no aligned word of up to 8 bytes half changed. */
#ifndef RUNTIME_CHANGES_H
#define RUNTIME_CHANGES_H

#include "system/memory.h"

/* One mask has a bit for each byte of a line. */
enum { CHANGES_LINE_BYTES = 64 };

/* What makes storing quicker. */
typedef struct {
  uint8_t unit;  /* 1, 2, 4 or 8: the kernel stores only such units, so one with a change may be stored whole */
  bool is_large; /* the caches could not keep the buffer anyway */
} ChangeHints;

static inline ChangeHints changes_hints(uint8_t unit, int64_t buffer_size) {
  return (ChangeHints){unit, buffer_size >= 16 * MIB};
}

/* Stores those bytes of `now` whose bits are set. */
void changes_store(uint8_t *host, const uint8_t *now, const uint64_t *masks, int64_t size, ChangeHints hints);

/* Stores those bytes of `now` that differ from `snapshot`. */
void changes_merge(uint8_t *host, const uint8_t *now, const uint8_t *snapshot, int64_t size, ChangeHints hints);

#endif
