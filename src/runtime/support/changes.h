/* changes.h: bringing a kernel's changes into memory that other threads may be using. No other byte is stored, so their
 * writes stay, and a read-only page is safe; and a reader sees no aligned word of up to 8 bytes half changed.
 *
 * `unit` is 1, or a size of up to 8 bytes in which the kernel is known to store: a unit with a change is stored whole,
 * which is quicker. */
#ifndef RUNTIME_CHANGES_H
#define RUNTIME_CHANGES_H

#include <stdint.h>

/* One mask has a bit for each byte of a line. */
enum { CHANGES_LINE_BYTES = 64 };

/* Stores those bytes of `now` whose bits are set. It reads no others. */
void changes_store(uint8_t *host, const uint8_t *now, const uint64_t *masks, int64_t size, int32_t unit);

/* Stores those bytes of `now` that differ from `snapshot`. */
void changes_merge(uint8_t *host, const uint8_t *now, const uint8_t *snapshot, int64_t size, int32_t unit);

#endif
