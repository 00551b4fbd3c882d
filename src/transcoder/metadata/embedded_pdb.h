/* embedded_pdb.h: the portable PDB that DebugType=embedded puts, compressed, into the assembly itself. */
#ifndef HYBRIDIZER_EMBEDDED_PDB_H
#define HYBRIDIZER_EMBEDDED_PDB_H

#include "metadata/image.h"

/* Gives `pdb` its bytes, from an image that has_embedded_pdb. Damage fails through the diagnostics of `pdb`, and a PDB
 * that is too large through those of the image. */
void embedded_pdb_inflate(Arena *arena, const Image *image, InputFile *pdb);

#endif
