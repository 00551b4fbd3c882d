/* versions.h: which of two assemblies of one name a program runs, its own copy or .NET's. */
#ifndef HYBRIDIZER_VERSIONS_H
#define HYBRIDIZER_VERSIONS_H

#include "metadata/image.h"

/* Each has four parts of 16 bits, with the major one highest. */
typedef struct {
  uint64_t assembly, file;
} AssemblyVersions;

AssemblyVersions versions_of(const Image *image);
AssemblyVersions versions_read(Diagnostics *diagnostics, const char *path);
/* As in .NET's host: the assembly version decides, then the file version, and .NET's copy wins a tie. */
bool versions_prefer_own(AssemblyVersions own, AssemblyVersions framework);
/* Such as 8.0.0.0. */
const char *version_text(Arena *arena, uint64_t version);

#endif
