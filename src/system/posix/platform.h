/* platform.h: the types and constants of Linux. */
#ifndef SYSTEM_POSIX_PLATFORM_H
#define SYSTEM_POSIX_PLATFORM_H

#include <pthread.h>

typedef pthread_mutex_t SystemLock;
typedef pthread_cond_t SystemCondition;
typedef pthread_once_t SystemOnce;
#define LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER
#define CONDITION_INITIALIZER PTHREAD_COND_INITIALIZER
#define ONCE_INITIALIZER PTHREAD_ONCE_INIT

/* The room for a path, with its NUL. */
enum { SYSTEM_PATH_BYTES = 4096 };

#define SYSTEM_IS_WINDOWS 0
/* Between the folders in PATH. */
#define SYSTEM_PATH_SEPARATOR ":"
#define SYSTEM_NULL_DEVICE "/dev/null"
#define SYSTEM_PROGRAM_ENDING ""
#define SYSTEM_LIBRARY_ENDING ".so"

#define SYSTEM_CUDA_DRIVER "libcuda.so.1"
#define SYSTEM_DOTNET_HOST "libhostfxr.so"
/* Where installers put .NET. */
#define SYSTEM_DOTNET_ROOTS "/usr/share/dotnet", "/usr/lib/dotnet"

#endif
