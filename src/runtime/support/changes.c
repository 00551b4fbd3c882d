/* changes.c: changes.h with AVX-512, which can store any bytes of a line at once, and for all other little-endian
 * processors. */
#include "support/changes.h"

#include "system/instructions.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

#define LOW_BITS UINT64_C(0x7F7F7F7F7F7F7F7F)
#define LOWEST_BITS UINT64_C(0x0101010101010101)

enum { LINE = CHANGES_LINE_BYTES, WORD = 8 };

/* The processor's own prefetching stops at each page, and leaves masked stores waiting for their lines. */
enum { AHEAD = 2048 };

/* Gives the mask of up to a line of bytes, from masks or from a snapshot. */
typedef uint64_t (*FindMask)(const uint8_t *now, const void *source, int64_t offset, int64_t count);
typedef void (*StoreLine)(uint8_t *host, const uint8_t *now, uint64_t mask);

INLINE uint64_t first_bits(int64_t count) {
  return count < LINE ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* Sets all the bits of each unit that has one. */
INLINE uint64_t widen(uint64_t mask, int32_t unit) {
  static const uint64_t lower_halves[] = {
      [1] = UINT64_C(0x5555555555555555), [2] = UINT64_C(0x3333333333333333), [4] = UINT64_C(0x0F0F0F0F0F0F0F0F)};
  for (int32_t half = 1; half < WORD; half *= 2) {
    if (half >= unit) break;
    uint64_t either = (mask | mask >> half) & lower_halves[half];
    mask = either | either << half;
  }
  return mask;
}

/* It goes by the host's cache lines, since a store across two is slow. `stream` is for whole lines. */
INLINE void store_lines(uint8_t *host, const uint8_t *now, const void *source, int64_t size, ChangeHints hints,
                        FindMask find, StoreLine store, StoreLine stream) {
  int32_t unit = (uintptr_t)host % hints.unit == 0 ? hints.unit : 1;
  bool streams = stream != NULL && hints.is_large;
  int64_t count = LINE - (int64_t)((uintptr_t)host % LINE);
  for (int64_t offset = 0; offset < size; offset += count, count = LINE) {
    __builtin_prefetch(now + offset + AHEAD);
    uint64_t mask = widen(find(now, source, offset, count < size - offset ? count : size - offset), unit);
    if (streams && mask == UINT64_MAX) {
      stream(host + offset, now + offset, mask);
    } else if (mask != 0) {
      __builtin_prefetch(host + offset + AHEAD, 1);
      store(host + offset, now + offset, mask);
    }
  }
}

static inline uint64_t read_mask(const uint8_t *now, const void *masks, int64_t offset, int64_t count) {
  (void)now;
  const uint64_t *first = (const uint64_t *)masks + (uint64_t)offset / LINE;
  int64_t shift = offset & (LINE - 1);
  return (first[0] >> shift | (shift + count > LINE ? first[1] << (LINE - shift) : 0)) & first_bits(count);
}

/* 1 in each byte that is not 0. */
INLINE uint64_t nonzero_bytes(uint64_t word) {
  return (((word & LOW_BITS) + LOW_BITS) | word) >> 7 & LOWEST_BITS;
}

INLINE uint64_t load_word(const uint8_t *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

static inline uint64_t compare_by_word(const uint8_t *now, const void *source, int64_t offset, int64_t count) {
  const uint8_t *snapshot = (const uint8_t *)source + offset;
  __builtin_prefetch(snapshot + AHEAD);
  now += offset;
  const uint64_t bytes_to_top_bits = UINT64_C(0x0102040810204080);
  uint64_t mask = 0;
  int64_t i = 0;
  for (; i + WORD <= count; i += WORD)
    mask |= (nonzero_bytes(load_word(now + i) ^ load_word(snapshot + i)) * bytes_to_top_bits >> 56) << i;
  for (; i < count; i++) mask |= (uint64_t)(now[i] != snapshot[i]) << i;
  return mask;
}

/* `bits` has one for each byte of the word that is to be stored. */
INLINE void store_in_word(uint8_t *place, uint64_t value, uint64_t bits) {
  uint64_t *word = (uint64_t *)place;
  if (bits == UINT8_MAX) {
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
    return;
  }
  const uint64_t own_bit_in_each_byte = UINT64_C(0x8040201008040201);
  uint64_t stored = nonzero_bytes(bits * LOWEST_BITS & own_bit_in_each_byte) * UINT8_MAX;
  uint64_t old = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(word, &old, (old & ~stored) | (value & stored), true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED)) {
  }
}

static inline void store_by_word(uint8_t *host, const uint8_t *now, uint64_t mask) {
  if (mask == UINT64_MAX) {
    memcpy(host, now, LINE);
    return;
  }
  /* The host's first and last words may stick out. */
  uint8_t padded[WORD + LINE + WORD] = {0};
  memcpy(padded + WORD, now, (size_t)(LINE - __builtin_clzll(mask)));
  for (int start = -(int)((uintptr_t)host % WORD); start < LINE; start += WORD) {
    uint64_t bits = (start < 0 ? mask << -start : mask >> start) & UINT8_MAX;
    if (bits != 0) store_in_word(host + start, load_word(padded + WORD + start), bits);
  }
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512bw")))

AVX512 static inline uint64_t compare_at_once(const uint8_t *now, const void *source, int64_t offset, int64_t count) {
  const uint8_t *snapshot = (const uint8_t *)source + offset;
  __builtin_prefetch(snapshot + AHEAD);
  uint64_t present = first_bits(count);
  return _mm512_cmpneq_epi8_mask(_mm512_maskz_loadu_epi8(present, now + offset),
                                 _mm512_maskz_loadu_epi8(present, snapshot));
}

AVX512 static inline void store_at_once(uint8_t *host, const uint8_t *now, uint64_t mask) {
  _mm512_mask_storeu_epi8(host, mask, _mm512_maskz_loadu_epi8(mask, now));
}

/* It saves reading the line from memory. */
AVX512 static inline void store_past_caches(uint8_t *host, const uint8_t *now, uint64_t mask) {
  (void)mask;
  _mm512_stream_si512((void *)host, _mm512_loadu_si512(now));
}

AVX512 static void store_with_avx512(uint8_t *host, const uint8_t *now, const void *source, int64_t size,
                                     ChangeHints hints, bool has_masks) {
  if (has_masks)
    store_lines(host, now, source, size, hints, read_mask, store_at_once, store_past_caches);
  else
    store_lines(host, now, source, size, hints, compare_at_once, store_at_once, store_past_caches);
  if (hints.is_large) _mm_sfence();
}
#endif

static void store_changes(uint8_t *host, const uint8_t *now, const void *source, int64_t size, ChangeHints hints,
                          bool has_masks) {
#ifdef __x86_64__
  if (PROCESSOR_HAS(AVX512BW, "avx512bw")) {
    store_with_avx512(host, now, source, size, hints, has_masks);
    return;
  }
#endif
  if (has_masks)
    store_lines(host, now, source, size, hints, read_mask, store_by_word, NULL);
  else
    store_lines(host, now, source, size, hints, compare_by_word, store_by_word, NULL);
}

void changes_store(uint8_t *host, const uint8_t *now, const uint64_t *masks, int64_t size, ChangeHints hints) {
  store_changes(host, now, masks, size, hints, true);
}

void changes_merge(uint8_t *host, const uint8_t *now, const uint8_t *snapshot, int64_t size, ChangeHints hints) {
  store_changes(host, now, snapshot, size, hints, false);
}
