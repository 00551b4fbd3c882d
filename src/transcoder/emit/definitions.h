/* definitions.h: the manifest's account of the methods and types that were translated; see HybDefinition. */
#ifndef HYBRIDIZER_DEFINITIONS_H
#define HYBRIDIZER_DEFINITIONS_H

#include "ir/program.h"

typedef struct {
  Type *type;           /* not instantiated */
  const Method *method; /* likewise; null where the type itself is meant */
  const char *signature;
  uint64_t fingerprint;
} Definition;

/* Those of all kernels, each once. Start with only `arena` set. */
typedef struct {
  Arena *arena;
  LIST(Definition) items;
  StringList static_members;
  Map numbers, known_members;
} Definitions;

typedef LIST(int) DefinitionNumbers;

DefinitionNumbers definitions_add(Definitions *definitions, const Sources *sources);
/* For HybEntryPoint.slots. */
const char *definitions_slots(Arena *arena, const Sources *sources);
/* Whether kernels depend on more of it than definitions tell: on our attributes, or on which entry points it has. */
bool definitions_need_same_build(const Program *program, const Assembly *assembly);

#endif
