/* programs.h: running other programs from hyb. Each function reports its own failure. */
#ifndef HYB_PROGRAMS_H
#define HYB_PROGRAMS_H

#include "base/files.h"

/* Looks on PATH for a name without a folder. Null, with no report, if there is no such program. */
const char *system_find_program(const char *name);
/* Returns the process, or 0. All that it prints goes to the file `log`, unless that is null. */
int system_start(StringList command, const char *log);
/* The same for a program that may leave a server behind, with `variables` (NAME=VALUE) in its environment. */
int system_start_client(StringList command, StringList variables);
/* A name for a server of `program`, shared by those of this user's processes that see the same files at each path. */
const char *system_server_name(const char *program);
/* Waits for the process, and tells whether it succeeded. One that fails by itself has said why. */
bool system_finish(int process, const char *program);
/* Returns what the command printed, or null if it failed. */
const char *system_capture(StringList command);

#endif
