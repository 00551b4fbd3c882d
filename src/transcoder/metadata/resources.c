#include "metadata/resources.h"

#include <string.h>

enum { RESOURCE_OFFSET, RESOURCE_IMPLEMENTATION = 3 };
enum { FORMAT_VERSION = 2, TYPE_CODE_STRING = 1, TABLE_ALIGNMENT = 8 };

static const uint32_t resources_magic = 0xBEEFCACE;

/* Seven bits to a byte, the lowest first. */
static size_t read_count(Cursor *cursor) {
  size_t count = 0;
  for (int shift = 0; shift < 35; shift += 7) {
    uint8_t byte = cursor_byte(cursor);
    count |= (size_t)(byte & 0x7F) << shift;
    if (!(byte & 0x80)) break;
  }
  return count;
}

static Cursor read_text(Cursor *cursor) {
  return cursor_take(cursor, read_count(cursor));
}

/* After two headers come the hash codes of the names, the offsets of the names, the offset of the values, and the
 * names, each with the offset of its value. */
static const char *find_in_file(Arena *arena, Cursor file, Cursor name) {
  Cursor cursor = file;
  if (cursor_left(&file) < sizeof resources_magic || cursor_32(&cursor) != resources_magic) return NULL;
  cursor_32(&cursor);
  cursor_take(&cursor, cursor_32(&cursor));
  if (cursor_32(&cursor) != FORMAT_VERSION) return NULL;
  size_t count = cursor_32(&cursor);
  for (uint32_t types = cursor_32(&cursor); types; types--) read_text(&cursor);
  cursor_take(&cursor, (size_t)(file.at - cursor.at) % TABLE_ALIGNMENT);
  cursor_take(&cursor, count * 2 * sizeof(uint32_t));
  Cursor values = cursor_after(file, cursor_32(&cursor));
  for (; count; count--) {
    Cursor key = read_text(&cursor);
    uint32_t offset = cursor_32(&cursor);
    if (cursor_left(&key) != cursor_left(&name) || memcmp(key.at, name.at, cursor_left(&name)) != 0) continue;
    Cursor value = cursor_after(values, offset);
    if (read_count(&value) != TYPE_CODE_STRING) return NULL;
    Cursor text = read_text(&value);
    return text_copy(arena, (const char *)text.at, cursor_left(&text));
  }
  return NULL;
}

const char *resources_find_string(Arena *arena, const Image *image, Cursor name) {
  const Metadata *metadata = &image->metadata;
  TokenRange rows = metadata_all(metadata, TABLE_RESOURCE);
  const char *found = NULL;
  for (Token row = rows.first; row < rows.end && !found; row++) {
    if (TOKEN_ROW(metadata_cell(metadata, row, RESOURCE_IMPLEMENTATION))) continue; /* it is in another file */
    Cursor cursor = cursor_after(image_managed_resources(image), metadata_cell(metadata, row, RESOURCE_OFFSET));
    found = find_in_file(arena, cursor_take(&cursor, cursor_32(&cursor)), name);
  }
  return found;
}
