#define _CRT_RAND_S /* NOLINT(bugprone-reserved-identifier): asks stdlib.h for rand_s */
#include "system/random.h"

#include <stdlib.h>

bool system_random_bytes(void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    unsigned number = 0;
    if (rand_s(&number) != 0) return false;
    ((uint8_t *)bytes)[i] = (uint8_t)number;
  }
  return true;
}
