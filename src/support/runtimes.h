/* runtimes.h: chooses among the runtimes of a .NET installation, as .NET's host does for a program. */
#ifndef HYBRIDIZER_RUNTIMES_H
#define HYBRIDIZER_RUNTIMES_H

#include "support/text.h"

#define CORE_LIBRARY_FILE "System.Private.CoreLib.dll"

enum { OLDEST_DOTNET_VERSION = 8 };

/* Which later major version a program accepts. */
typedef enum { ROLL_FORWARD_NEVER, ROLL_FORWARD_IF_MISSING, ROLL_FORWARD_TO_LATEST } RollForward;

/* The folder of the newest runtime of the major version that a program for `major` gets there, or null. */
const char *runtimes_find(Arena *arena, const char *dotnet_root, long major, RollForward roll_forward);

#endif
