/* pdb.h: lines and local names from a portable PDB. */
#ifndef HYBRIDIZER_PDB_H
#define HYBRIDIZER_PDB_H

#include "metadata/image.h"

typedef struct {
  uint32_t offset; /* in the IL */
  const char *file;
  int line, column;
} SequencePoint;

typedef LIST(SequencePoint) SequencePoints;

typedef struct {
  InputFile file;
  Metadata metadata;
  const char **documents;
} Pdb;

/* Reads and checks the whole PDB, so that later calls cannot fail. That is the image's own if it has_embedded_pdb, and
 * otherwise pdb->file. Returns why it is unusable, or null. */
const char *pdb_read(Arena *arena, Pdb *pdb, const Image *image);
/* The visible points of a method, by offset. */
SequencePoints pdb_sequence_points(Arena *arena, const Pdb *pdb, Token method);
/* Fills in the names of those locals that have one. */
void pdb_local_names(const Pdb *pdb, Token method, const char **names, int count);

#endif
