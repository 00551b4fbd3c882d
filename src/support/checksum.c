#include "support/checksum.h"

#include <string.h>

#define ODD_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

/* Each step is a bijection, so a change within one word always shows. */
static uint64_t mix(uint64_t sum, uint64_t word) {
  sum = (sum ^ word) * ODD_MULTIPLIER;
  return sum ^ sum >> 32;
}

uint64_t checksum_of(const void *bytes, size_t size) {
  const uint8_t *start = bytes;
  uint64_t sum = mix(0, size), word = 0;
  size_t at = 0;
  for (; at + sizeof word <= size; at += sizeof word) {
    memcpy(&word, start + at, sizeof word);
    sum = mix(sum, word);
  }
  for (; at < size; at++) sum = mix(sum, start[at]);
  return sum;
}
