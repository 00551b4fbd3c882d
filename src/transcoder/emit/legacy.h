/* legacy.h: the files that old projects compile with a command of their own. They need no include path and no flag:
 * one holds the kernels, the manifest and the exported wrappers, and our headers are copied to a folder beside it. */
#ifndef HYBRIDIZER_EMIT_LEGACY_H
#define HYBRIDIZER_EMIT_LEGACY_H

#include "emit/unit.h"

typedef struct {
  const char *include_directory; /* holds hybridizer/kernel.h */
  StringList headers;            /* "name=folder", for a user's header that is not beside the output */
  StringList compiler_options;   /* of which only -DNAME and -DNAME=VALUE count */
  bool has_fast_math, has_hybrid_arrays;
} LegacyOptions;

typedef struct {
  const char *name; /* in the output folder */
  Text text;
} LegacyFile;

typedef LIST(LegacyFile) LegacyFiles;

LegacyFiles emit_legacy(Program *program, const LegacyOptions *options);
/* Removes the files of a flavor, and the headers unless the other flavor needs them. */
void legacy_remove(Arena *arena, const char *directory, const char *flavor);

#endif
