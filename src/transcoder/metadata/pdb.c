#include "metadata/pdb.h"

#include "metadata/embedded_pdb.h"

#include <string.h>

/* A name is a separator and a list of blobs, so that paths can share their folders. */
static const char *read_document(Arena *arena, const Metadata *metadata, Token row) {
  Cursor parts = metadata_blob(metadata, row, DOCUMENT_NAME);
  char separator = (char)cursor_byte(&parts);
  Text name = {.arena = arena};
  while (cursor_left(&parts)) {
    Cursor part = metadata_blob_at(metadata, cursor_compressed(&parts));
    text_add_bytes(&name, (const char *)part.at, cursor_left(&part));
    if (separator && cursor_left(&parts)) text_add_bytes(&name, &separator, 1);
  }
  return text_string(&name);
}

static const char *document_name(const Pdb *pdb, uint32_t row) {
  if (row - 1 >= pdb->metadata.tables[TABLE_DOCUMENT].count) cursor_fail(&pdb->metadata.root, "no such document");
  return pdb->documents[row - 1];
}

/* With a null `points` it only checks them. */
static void read_points(Arena *arena, const Pdb *pdb, Token row, SequencePoints *points) {
  Cursor cursor = metadata_blob(&pdb->metadata, row, METHOD_LINES_POINTS);
  if (!cursor_left(&cursor)) return;
  cursor_compressed(&cursor); /* the signature of the locals */
  uint32_t document = TOKEN_ROW(metadata_cell(&pdb->metadata, row, METHOD_LINES_DOCUMENT));
  const char *file = document_name(pdb, document ? document : cursor_compressed(&cursor));
  uint32_t offset = 0, line = 0, column = 0;
  for (bool is_first = true; cursor_left(&cursor); is_first = false) {
    uint32_t advance = cursor_compressed(&cursor);
    if (!advance && !is_first) {
      file = document_name(pdb, cursor_compressed(&cursor));
      continue;
    }
    offset += advance;
    bool spans_lines = cursor_compressed(&cursor) != 0;
    bool spans_columns = cursor_compressed(&cursor) != 0;
    if (!spans_lines && !spans_columns) continue; /* hidden */
    bool is_relative = line != 0;
    line += is_relative ? (uint32_t)cursor_compressed_signed(&cursor) : cursor_compressed(&cursor);
    column += is_relative ? (uint32_t)cursor_compressed_signed(&cursor) : cursor_compressed(&cursor);
    if (line - 1 > INT32_MAX - 1 || column > INT32_MAX) cursor_fail(&cursor, "a line is out of range");
    if (points) LIST_PUSH(arena, *points, ((SequencePoint){offset, file, (int)line, (int)column}));
  }
}

SequencePoints pdb_sequence_points(Arena *arena, const Pdb *pdb, Token method) {
  SequencePoints points = {0};
  if (TOKEN_ROW(method) <= pdb->metadata.tables[TABLE_METHOD_LINES].count)
    read_points(arena, pdb, TOKEN(TABLE_METHOD_LINES, TOKEN_ROW(method)), &points);
  return points;
}

static void read_scopes(const Metadata *metadata, TokenRange scopes, const char **names, int count) {
  for (Token scope = scopes.first; scope < scopes.end; scope++) {
    TokenRange variables = metadata_list(metadata, scope, SCOPE_VARIABLES);
    for (Token variable = variables.first; variable < variables.end; variable++) {
      int index = (int)metadata_cell(metadata, variable, VARIABLE_INDEX);
      const char *name = metadata_string(metadata, variable, VARIABLE_NAME);
      if (index < count) names[index] = name;
    }
  }
}

void pdb_local_names(const Pdb *pdb, Token method, const char **names, int count) {
  read_scopes(&pdb->metadata, metadata_find(&pdb->metadata, TABLE_SCOPE, SCOPE_METHOD, method), names, count);
}

static const char *read_whole(Arena *arena, Pdb *pdb, const Image *image) {
  Metadata *metadata = &pdb->metadata;
  if (image->has_embedded_pdb) embedded_pdb_inflate(arena, image, &pdb->file);
  metadata_read(metadata, cursor_over(&pdb->file));
  if (!metadata->pdb_id || !image->pdb_guid || memcmp(metadata->pdb_id, image->pdb_guid, 16) != 0)
    return "is from another build";
  uint32_t document_count = metadata->tables[TABLE_DOCUMENT].count;
  pdb->documents = NEW_ARRAY(arena, const char *, document_count);
  for (uint32_t i = 0; i < document_count; i++)
    pdb->documents[i] = read_document(arena, metadata, TOKEN(TABLE_DOCUMENT, i + 1));
  TokenRange methods = metadata_all(metadata, TABLE_METHOD_LINES);
  for (Token row = methods.first; row < methods.end; row++) read_points(arena, pdb, row, NULL);
  read_scopes(metadata, metadata_all(metadata, TABLE_SCOPE), NULL, 0);
  return NULL;
}

const char *pdb_read(Arena *arena, Pdb *pdb, const Image *image) {
  jmp_buf damaged;
  Diagnostics muted = {.arena = arena, .stop = &damaged, .is_muted = true};
  pdb->file.diagnostics = &muted;
  const char *volatile cause = "is damaged or not a portable PDB";
  if (!setjmp(damaged)) cause = read_whole(arena, pdb, image);
  pdb->file.diagnostics = image->file.diagnostics;
  return cause;
}
