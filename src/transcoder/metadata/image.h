/* image.h: the PE container around an assembly's metadata (ECMA-335 II.25). */
#ifndef HYBRIDIZER_IMAGE_H
#define HYBRIDIZER_IMAGE_H

#include "metadata/tables.h"

/* Of an assembly or a PDB. Files are mapped, so only what is read of them costs anything. */
enum { MOST_FILE_GIBIBYTES = 2 };

typedef struct {
  InputFile file;
  Cursor sections, directories;
  Metadata metadata;
  const uint8_t *pdb_guid; /* the first 16 bytes of its PDB's id, or null */
  bool is_executable, has_embedded_pdb;
  uint32_t embedded_pdb_offset, embedded_pdb_size; /* as the file states them, unchecked */
} Image;

/* Reads image->file. */
void image_read(Image *image);
/* The bytes from a relative virtual address to the end of its section. */
Cursor image_at(const Image *image, uint32_t address);
/* The Win32 resources, which hold the file version. */
Cursor image_native_resources(const Image *image);
/* What the rows of TABLE_RESOURCE have their offsets in. */
Cursor image_managed_resources(const Image *image);

#endif
