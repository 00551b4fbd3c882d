#include "metadata/embedded_pdb.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
  EMBEDDED_PDB_MAGIC = 0x4244504D, /* "MPDB" */
  MOST_DEFLATE_RATIO = 1032,       /* a match of 258 bytes in two bits */
};

/* The data have no zlib header, which a negative window size says. */
static bool inflate_exactly(Cursor deflated, uint8_t *bytes, uint32_t size) {
  z_stream stream = {.next_in = deflated.at, .avail_in = (uInt)cursor_left(&deflated), .avail_out = size};
  stream.next_out = bytes;
  bool is_whole = inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return is_whole && stream.avail_out == 0;
}

void embedded_pdb_inflate(Arena *arena, const Image *image, InputFile *pdb) {
  InputFile assembly = image->file;
  assembly.diagnostics = pdb->diagnostics;
  Cursor rest = cursor_after(cursor_over(&assembly), image->embedded_pdb_offset);
  Cursor data = cursor_take(&rest, image->embedded_pdb_size);
  if (cursor_32(&data) != EMBEDDED_PDB_MAGIC) cursor_fail(&data, "the embedded PDB has no signature");
  uint32_t size = cursor_32(&data);
  if (size / MOST_DEFLATE_RATIO > cursor_left(&data)) cursor_fail(&data, "the embedded PDB has a wrong size");
  if (size > (size_t)MOST_FILE_GIBIBYTES << 30)
    diagnostics_fail(image->file.diagnostics, DIAGNOSTIC_LIMIT, image->file.path,
                     "its embedded PDB is larger than %d GiB", MOST_FILE_GIBIBYTES);
  uint8_t *bytes = arena_allocate(arena, size);
  if (!inflate_exactly(data, bytes, size)) cursor_fail(&data, "the embedded PDB is damaged");
  pdb->bytes = bytes;
  pdb->size = size;
}
