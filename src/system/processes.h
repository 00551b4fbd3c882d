/* processes.h: starting other programs, with no shell in between. A process is known by its id. */
#ifndef SYSTEM_PROCESSES_H
#define SYSTEM_PROCESSES_H

#include "system/platform.h"

#include <stdio.h>

/* The first call of `main`. Makes the standard streams take UTF-8 as it is, and gives the arguments in UTF-8. */
SYSTEM_API char **system_begin_program(int *count, char **arguments);

/* `words` ends with null, and its first is a program as system_search_program takes it. It prints to the two streams,
 * or where this process does if one is null. Gives the process, or 0. */
SYSTEM_API int system_spawn(const char *const *words, FILE *output, FILE *errors);
/* The same for a program that may leave a server behind, with `variables` (NAME=VALUE, then null) added to its
 * environment. The server holds no DirectoryLock of this process's, but the program still does. */
SYSTEM_API int system_spawn_client(const char *const *words, const char *const *variables);

typedef struct {
  int status;         /* 0 for success */
  const char *signal; /* what stopped it, in words; null if it ended by itself */
} ProcessEnd;

/* Call it once for each process that was spawned. */
SYSTEM_API bool system_await_process(int process, ProcessEnd *end);

SYSTEM_API int system_own_process(void);
/* Of any process; false if that is not known. */
SYSTEM_API bool system_process_has_ended(int process);

enum { SYSTEM_IDENTITY_BYTES = 160 };

/* A word that is the same for those of this user's processes that see the same files at each path, and this very file
 * as `program`. It can be part of the name of a pipe. */
SYSTEM_API void system_server_identity(const char *program, char identity[SYSTEM_IDENTITY_BYTES]);

#endif
