/* random.h: the system's source of random bytes. */
#ifndef SYSTEM_RANDOM_H
#define SYSTEM_RANDOM_H

#include "system/platform.h"

/* Fit for a key, of up to 256 bytes. */
SYSTEM_API bool system_random_bytes(void *bytes, size_t size);

#endif
