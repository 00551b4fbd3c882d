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
/* A global named stem_suffix. However long the stem, it keeps the suffix, with which no macro may end. */
const char *names_with_suffix(Names *names, const char *stem, const char *suffix);

#endif
