/* image.h: the PE container around an assembly's metadata (ECMA-335 II.25). */
#ifndef HYBRIDIZER_IMAGE_H
#define HYBRIDIZER_IMAGE_H

#include "metadata/tables.h"

typedef struct {
  InputFile file;
  Cursor sections;
  Metadata metadata;
  const uint8_t *pdb_guid; /* the first 16 bytes of its PDB's id, or null */
} Image;

/* Reads image->file. */
void image_read(Image *image);
/* The bytes from a relative virtual address to the end of its section. */
Cursor image_at(const Image *image, uint32_t address);

#endif
