#include "system/random.h"

#include <unistd.h>

bool system_random_bytes(void *bytes, size_t size) {
  return getentropy(bytes, size) == 0;
}
