/* legacy.h: the files that a project compiles with an nvcc command of its own, as the vendor's samples do. They need no
 * include path and no flag: one holds the kernels and the manifest, and our headers are copied to a folder beside it.
 * Tests: tests/msbuild/old-project*.sh */
#ifndef HYBRIDIZER_EMIT_LEGACY_H
#define HYBRIDIZER_EMIT_LEGACY_H

#include "emit/unit.h"

typedef struct {
  const char *include_directory; /* holds hybridizer/kernel.h */
  StringList headers;            /* "name=folder", for a user's header that is not beside the output */
  StringList compiler_options;   /* of which only -DNAME and -DNAME=VALUE count */
} LegacyOptions;

typedef struct {
  const char *name; /* in the output folder */
  Text text;
} LegacyFile;

typedef LIST(LegacyFile) LegacyFiles;

LegacyFiles emit_legacy(Program *program, const LegacyOptions *options);
void legacy_remove(Arena *arena, const char *directory);

#endif
