/* private_copy.h: the layer as static functions, for one file of a library that users link into their programs. Such a
 * library then adds none of these names to theirs, and needs only the system functions that it does call. */
#ifndef SYSTEM_PRIVATE_COPY_H
#define SYSTEM_PRIVATE_COPY_H

#ifdef SYSTEM_API
#error "include this header before any other of the layer"
#endif
#define SYSTEM_API static inline

/* NOLINTBEGIN(bugprone-suspicious-include) */
#ifdef _WIN32
#include "system/windows/environment.c"
#include "system/windows/files.c"
#include "system/windows/libraries.c"
#include "system/windows/paths.c"
#include "system/windows/threads.c"
#else
#include "system/posix/environment.c"
#include "system/posix/files.c"
#include "system/posix/libraries.c"
#include "system/posix/paths.c"
#include "system/posix/threads.c"
#endif
/* NOLINTEND(bugprone-suspicious-include) */

#endif
