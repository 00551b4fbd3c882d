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

/* Starts the definition of a function that a child process runs right after fork, when its other threads are gone. */
#define SYSTEM_IN_FORKED_CHILD(name)                                                                                   \
  static void name(void);                                                                                              \
  __attribute__((constructor)) static void register_##name(void) {                                                     \
    pthread_atfork(NULL, NULL, name);                                                                                  \
  }                                                                                                                    \
  static void name(void)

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
