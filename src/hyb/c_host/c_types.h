/* c_types.h: C's names and definitions for the types of a manifest. */
#ifndef HYB_C_TYPES_H
#define HYB_C_TYPES_H

#include <hybridizer/manifest.h>

#include "base/text.h"
#include "support/map.h"

typedef struct {
  const HybManifest *manifest;
  const char *prefix;
  Map notes;              /* see notes.h */
  StringList taken;       /* every global name so far */
  StringList defined;     /* structs and enums: their names in .NET */
  StringList names;       /* and in C */
  StringList definitions; /* each after those that it needs */
} CTypes;

/* Leaves letters, digits and underscores; letters beyond ASCII stay too. */
const char *c_identifier(const char *text);
/* An identifier that is neither reserved nor in `taken`, which it joins. */
const char *c_unique_name(StringList *taken, const char *wanted);
const char *c_string(const char *text);
/* Whole lines, whatever the text holds. Empty if it is null. */
const char *c_comment(const char *indentation, const char *text);

/* Without its assembly, for messages. */
const char *c_types_display_name(const HybType *type);
/* What a value of the type is or holds that exists only in .NET, such as "the object 'Foo'"; null if nothing. */
const char *c_types_obstacle(const HybManifest *manifest, const HybType *type);
bool c_types_has_enum(const HybManifest *manifest, const HybType *type);
/* Defines it if need be. The type has no obstacle. */
const char *c_types_name(CTypes *types, const HybType *type);

#endif
