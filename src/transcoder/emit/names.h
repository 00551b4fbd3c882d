/* names.h: C# names as C++ identifiers that collide with no keyword, macro or other name. */
#ifndef HYBRIDIZER_NAMES_H
#define HYBRIDIZER_NAMES_H

#include "support/map.h"

typedef struct {
  Arena *arena;
  Map globals;
  Map locals; /* of all scopes so far, so that a later global is not hidden by one */
} Names;

void names_start(Names *names, Arena *arena);
void names_reserve(Names *names, const char *name);
const char *names_global(Names *names, const char *wanted);
/* For a variable, field or label; `scope` holds the others of its function or struct. */
const char *names_local(Names *names, Map *scope, const char *wanted);
/* The exported form: every character outside [A-Za-z0-9_] is `x` and its decimal code. */
const char *names_symbol(Names *names, const char *wanted);
/* An identifier that may be taken already. */
const char *names_sanitise(Arena *arena, const char *wanted);

#endif
