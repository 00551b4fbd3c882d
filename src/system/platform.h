/* platform.h: the types and constants that differ between systems, and what every header of the layer needs. */
#ifndef SYSTEM_PLATFORM_H
#define SYSTEM_PLATFORM_H

#ifdef _WIN32
#include "system/windows/platform.h"
#else
#include "system/posix/platform.h"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* private_copy.h makes the functions static. */
#ifndef SYSTEM_API
#define SYSTEM_API
#endif

#endif
