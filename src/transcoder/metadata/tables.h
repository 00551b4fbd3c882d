/* tables.h: the metadata streams of an assembly or a portable PDB (ECMA-335 II.24). */
#ifndef HYBRIDIZER_TABLES_H
#define HYBRIDIZER_TABLES_H

#include "metadata/cursor.h"
#include "metadata/schema.h"

/* A table in the high byte and a row, counted from 1, below it. */
typedef uint32_t Token;

#define TOKEN(table, row) ((Token)(table) << 24 | (Token)(row))
#define TOKEN_TABLE(token) ((TableId)((token) >> 24))
#define TOKEN_ROW(token) ((token)&0xFFFFFFU)

enum { MOST_COLUMNS = 9, PDB_ID_SIZE = 20 };

typedef struct {
  const uint8_t *rows;
  uint32_t count;
  uint8_t offsets[MOST_COLUMNS + 1];
  uint8_t row_size;
} Table;

typedef struct {
  Cursor root, strings, blobs, guids, user_strings;
  const uint8_t *pdb_id; /* null in an assembly */
  Table tables[TABLE_LIMIT];
} Metadata;

/* The tokens from `first` up to, but not including, `end`. */
typedef struct {
  Token first, end;
} TokenRange;

void metadata_read(Metadata *metadata, Cursor root);
TokenRange metadata_all(const Metadata *metadata, TableId table);
/* An index comes back as a token, whose row is 0 for "none". */
uint32_t metadata_cell(const Metadata *metadata, Token row, int column);
const char *metadata_string(const Metadata *metadata, Token row, int column);
Cursor metadata_blob(const Metadata *metadata, Token row, int column);
Cursor metadata_blob_at(const Metadata *metadata, uint32_t offset);
/* The UTF-16 bytes of a string literal. */
Cursor metadata_user_string(const Metadata *metadata, Token token);
const char *metadata_guid(Arena *arena, const Metadata *metadata, Token row, int column);

/* The rows that `owner` owns through a list column, such as a type's fields. */
TokenRange metadata_list(const Metadata *metadata, Token owner, int column);
/* The row of `table` whose list column holds `member`. */
Token metadata_list_owner(const Metadata *metadata, TableId table, int column, Token member);
/* The rows whose `column` is `key`, in a table sorted by that column. */
TokenRange metadata_find(const Metadata *metadata, TableId table, int column, Token key);
bool metadata_refers_to(const Metadata *metadata, const char *assembly_name);

#endif
