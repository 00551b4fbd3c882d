/* format.h: a satellite on disk.
 *
 *   CUDA       a fat binary, zeros up to MANIFEST_ALIGNMENT, and the block
 *   library    a shared library that exports the block as MANIFEST_SYMBOL: a CPU flavor, or CUDA by a project's nvcc
 *
 * The block is found by its magic, so nothing here knows ELF or PE. It comes after the code, so a file that is cut
 * short lacks it. Numbers are little-endian and unaligned, and offsets count from the start of the block.
 *
 *   block      ManifestHeader, tables and strings, and a last byte of 0 that ends any string
 *   table      ManifestTable, then its rows
 *   row        the fields of a record in their order. Text, a part and a list are each a ManifestOffset, 0 for none:
 *              of a string, of a table with one row, or of a table with a row for each item
 *
 * A table states the size of its rows, so a reader gives zeros for the fields that an older file lacks. */
#ifndef HYBRIDIZER_MANIFEST_FORMAT_H
#define HYBRIDIZER_MANIFEST_FORMAT_H

#include <hybridizer/manifest.h>
#include <stddef.h>

#define MANIFEST_MAGIC "\211Hybridizer\r\n\032\n"
#define MANIFEST_SYMBOL "hybridizer_manifest"

/* Of the block in its file. */
enum { MANIFEST_ALIGNMENT = 64 };

typedef uint32_t ManifestOffset;

/* Every version starts with these fields. */
typedef struct {
  char magic[sizeof MANIFEST_MAGIC];
  uint64_t checksum; /* of the rest of the block */
  uint32_t size;     /* of all of it */
  uint32_t version;
} ManifestHeader;

typedef struct {
  uint32_t row_count;
  uint32_t row_size;
} ManifestTable;

enum {
  MANIFEST_SUMMED_FROM = offsetof(ManifestHeader, size),
  MANIFEST_ROOT = sizeof(ManifestHeader), /* the offset of the table whose one row is the HybManifest */
};

#endif
