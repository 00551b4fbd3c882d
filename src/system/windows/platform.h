/* platform.h: the types and constants of Windows. */
#ifndef SYSTEM_WINDOWS_PLATFORM_H
#define SYSTEM_WINDOWS_PLATFORM_H

/* SRWLOCK, CONDITION_VARIABLE and INIT_ONCE, without all the names that windows.h would bring along. */
typedef struct {
  void *state;
} SystemLock;
typedef struct {
  void *state;
} SystemCondition;
typedef struct {
  void *state;
} SystemOnce;
/* clang-format off */
#define LOCK_INITIALIZER {0}
#define CONDITION_INITIALIZER {0}
#define ONCE_INITIALIZER {0}
/* clang-format on */

/* Windows has no fork. */
#define SYSTEM_IN_FORKED_CHILD(name) __attribute__((unused)) static void name(void)

/* The room for a path, with its NUL. */
enum { SYSTEM_PATH_BYTES = 4096 };

#define SYSTEM_IS_WINDOWS 1
/* Between the folders in PATH. */
#define SYSTEM_PATH_SEPARATOR ";"
#define SYSTEM_NULL_DEVICE "NUL"
#define SYSTEM_PROGRAM_ENDING ".exe"
#define SYSTEM_LIBRARY_ENDING ".dll"

#define SYSTEM_CUDA_DRIVER "nvcuda.dll"
#define SYSTEM_DOTNET_HOST "hostfxr.dll"
/* Where installers put .NET. */
#define SYSTEM_DOTNET_ROOTS "C:/Program Files/dotnet"

#endif
