#include "metadata/tables.h"

#include <string.h>

#define TABLE_COLUMNS(name, number, columns) [number] = (columns),
static const char *const table_columns[TABLE_LIMIT] = {METADATA_TABLES(TABLE_COLUMNS)};

enum { UNUSED_TAG = 0x3F, METADATA_MAGIC = 0x424A5342, GUID_SIZE = 16 };

/* ECMA-335 II.24.2.6. A simple index is a coded index with one table and no tag. */
typedef struct {
  uint8_t tag_bits, count;
  uint8_t tables[22];
} IndexKind;

static const IndexKind index_kinds['z' + 1] = {
    ['t'] = {0, 1, {TABLE_TYPE}},
    ['f'] = {0, 1, {TABLE_FIELD}},
    ['m'] = {0, 1, {TABLE_METHOD}},
    ['p'] = {0, 1, {TABLE_PARAMETER}},
    ['e'] = {0, 1, {TABLE_EVENT}},
    ['r'] = {0, 1, {TABLE_PROPERTY}},
    ['u'] = {0, 1, {TABLE_MODULE_REFERENCE}},
    ['n'] = {0, 1, {TABLE_GENERIC_PARAMETER}},
    ['d'] = {0, 1, {TABLE_DOCUMENT}},
    ['i'] = {0, 1, {TABLE_IMPORT_SCOPE}},
    ['v'] = {0, 1, {TABLE_VARIABLE}},
    ['c'] = {0, 1, {TABLE_LOCAL_CONSTANT}},
    ['T'] = {2, 3, {TABLE_TYPE, TABLE_TYPE_REFERENCE, TABLE_TYPE_SPECIFICATION}},
    ['C'] = {2, 3, {TABLE_FIELD, TABLE_PARAMETER, TABLE_PROPERTY}},
    ['F'] = {1, 2, {TABLE_FIELD, TABLE_PARAMETER}},
    ['S'] = {2, 3, {TABLE_TYPE, TABLE_METHOD, TABLE_ASSEMBLY}},
    ['P'] = {3, 5, {TABLE_TYPE, TABLE_TYPE_REFERENCE, TABLE_MODULE_REFERENCE, TABLE_METHOD, TABLE_TYPE_SPECIFICATION}},
    ['E'] = {1, 2, {TABLE_EVENT, TABLE_PROPERTY}},
    ['M'] = {1, 2, {TABLE_METHOD, TABLE_MEMBER_REFERENCE}},
    ['W'] = {1, 2, {TABLE_FIELD, TABLE_METHOD}},
    ['I'] = {2, 3, {TABLE_FILE, TABLE_ASSEMBLY_REFERENCE, TABLE_EXPORTED_TYPE}},
    ['K'] = {3, 4, {UNUSED_TAG, UNUSED_TAG, TABLE_METHOD, TABLE_MEMBER_REFERENCE}},
    ['R'] = {2, 4, {TABLE_MODULE, TABLE_MODULE_REFERENCE, TABLE_ASSEMBLY_REFERENCE, TABLE_TYPE_REFERENCE}},
    ['O'] = {1, 2, {TABLE_TYPE, TABLE_METHOD}},
    ['A'] = {5,
             22,
             {TABLE_METHOD,
              TABLE_FIELD,
              TABLE_TYPE_REFERENCE,
              TABLE_TYPE,
              TABLE_PARAMETER,
              TABLE_INTERFACE,
              TABLE_MEMBER_REFERENCE,
              TABLE_MODULE,
              TABLE_SECURITY,
              TABLE_PROPERTY,
              TABLE_EVENT,
              TABLE_SIGNATURE,
              TABLE_MODULE_REFERENCE,
              TABLE_TYPE_SPECIFICATION,
              TABLE_ASSEMBLY,
              TABLE_ASSEMBLY_REFERENCE,
              TABLE_FILE,
              TABLE_EXPORTED_TYPE,
              TABLE_RESOURCE,
              TABLE_GENERIC_PARAMETER,
              TABLE_CONSTRAINT,
              TABLE_METHOD_SPECIFICATION}},
};

static const IndexKind *index_kind(TableId table, int column) {
  return &index_kinds[(unsigned char)table_columns[table][column]];
}

static int column_size(TableId table, int column, uint8_t wide_heaps, const uint32_t *row_counts) {
  switch (table_columns[table][column]) {
  case '2': return 2;
  case '4': return 4;
  case 's': return wide_heaps & 1 ? 4 : 2;
  case 'g': return wide_heaps & 2 ? 4 : 2;
  case 'b': return wide_heaps & 4 ? 4 : 2;
  default: break;
  }
  const IndexKind *kind = index_kind(table, column);
  for (int tag = 0; tag < kind->count; tag++)
    if (row_counts[kind->tables[tag]] >> (16 - kind->tag_bits)) return 4;
  return 2;
}

static void read_row_counts(Cursor *cursor, uint64_t present, uint32_t *row_counts) {
  for (int table = 0; table < TABLE_LIMIT; table++) {
    if (!(present >> table & 1)) continue;
    row_counts[table] = cursor_32(cursor);
    if (row_counts[table] >= 0xFFFFFF) cursor_fail(cursor, "a table has too many rows");
  }
}

static void read_tables(Metadata *metadata, Cursor cursor, uint32_t *row_counts) {
  cursor_take(&cursor, 6);
  uint8_t wide_heaps = (uint8_t)cursor_16(&cursor);
  uint64_t present = cursor_integer(&cursor, 8);
  cursor_take(&cursor, 8);
  read_row_counts(&cursor, present, row_counts);
  for (int id = 0; id < TABLE_LIMIT; id++) {
    if (!(present >> id & 1)) continue;
    if (id > TABLE_IMPORT_SCOPE) break;
    if (!table_columns[id]) cursor_fail(&cursor, "it has a table that compilers do not write");
    Table *table = &metadata->tables[id];
    for (int column = 0; table_columns[id][column]; column++) {
      table->row_size += (uint8_t)column_size((TableId)id, column, wide_heaps, row_counts);
      table->offsets[column + 1] = table->row_size;
    }
    table->count = row_counts[id];
    table->rows = cursor_take(&cursor, (size_t)table->count * table->row_size).at;
  }
}

/* A PDB's indexes into the assembly's tables are as wide as they are there. */
static void read_pdb_stream(Metadata *metadata, Cursor stream, uint32_t *row_counts) {
  metadata->pdb_id = cursor_take(&stream, PDB_ID_SIZE).at;
  cursor_take(&stream, 4);
  uint64_t referenced = cursor_integer(&stream, 8);
  read_row_counts(&stream, referenced, row_counts);
}

void metadata_read(Metadata *metadata, Cursor root) {
  Cursor cursor = root, empty = cursor_take(&cursor, 0), tables = empty;
  *metadata = (Metadata){.root = root, .strings = empty, .blobs = empty, .guids = empty, .user_strings = empty};
  uint32_t row_counts[TABLE_LIMIT] = {0};
  if (cursor_32(&cursor) != METADATA_MAGIC) cursor_fail(&root, "the metadata has no signature");
  cursor_take(&cursor, 8);
  cursor_take(&cursor, (size_t)cursor_32(&cursor) + 2);
  for (uint32_t streams = cursor_16(&cursor); streams; streams--) {
    Cursor rest = cursor_after(root, cursor_32(&cursor));
    Cursor stream = cursor_take(&rest, cursor_32(&cursor));
    const char *name = cursor_string(&cursor);
    cursor_take(&cursor, 3 - strlen(name) % 4);
    if (text_equal(name, "#~")) tables = stream;
    if (text_equal(name, "#Strings")) metadata->strings = stream;
    if (text_equal(name, "#Blob")) metadata->blobs = stream;
    if (text_equal(name, "#GUID")) metadata->guids = stream;
    if (text_equal(name, "#US")) metadata->user_strings = stream;
    if (text_equal(name, "#Pdb")) read_pdb_stream(metadata, stream, row_counts);
  }
  read_tables(metadata, tables, row_counts);
}

TokenRange metadata_all(const Metadata *metadata, TableId table) {
  return (TokenRange){TOKEN(table, 1), TOKEN(table, metadata->tables[table].count + 1)};
}

static uint32_t raw_cell(const Metadata *metadata, Token row, int column) {
  const Table *table = TOKEN_TABLE(row) < TABLE_LIMIT ? &metadata->tables[TOKEN_TABLE(row)] : NULL;
  if (!table || TOKEN_ROW(row) - 1 >= table->count || table->offsets[column + 1] <= table->offsets[column])
    cursor_fail(&metadata->root, "a token is out of range");
  const uint8_t *cell = table->rows + (size_t)(TOKEN_ROW(row) - 1) * table->row_size + table->offsets[column];
  uint32_t value = cell[0] | (uint32_t)cell[1] << 8;
  if (table->offsets[column + 1] - table->offsets[column] == 2) return value;
  return value | (uint32_t)cell[2] << 16 | (uint32_t)cell[3] << 24;
}

uint32_t metadata_cell(const Metadata *metadata, Token row, int column) {
  uint32_t value = raw_cell(metadata, row, column);
  const IndexKind *kind = index_kind(TOKEN_TABLE(row), column);
  if (!kind->count) return value;
  uint32_t tag = value & ((1U << kind->tag_bits) - 1);
  if (tag >= kind->count || value >> kind->tag_bits >> 24) cursor_fail(&metadata->root, "an index is malformed");
  return TOKEN(kind->tables[tag], value >> kind->tag_bits);
}

const char *metadata_string(const Metadata *metadata, Token row, int column) {
  Cursor cursor = cursor_after(metadata->strings, raw_cell(metadata, row, column));
  return cursor_string(&cursor);
}

static Cursor counted(Cursor heap, uint32_t offset) {
  Cursor cursor = cursor_after(heap, offset);
  return cursor_take(&cursor, cursor_compressed(&cursor));
}

Cursor metadata_blob_at(const Metadata *metadata, uint32_t offset) {
  return counted(metadata->blobs, offset);
}

Cursor metadata_blob(const Metadata *metadata, Token row, int column) {
  return counted(metadata->blobs, raw_cell(metadata, row, column));
}

Cursor metadata_user_string(const Metadata *metadata, Token token) {
  Cursor cursor = counted(metadata->user_strings, TOKEN_ROW(token));
  return cursor_take(&cursor, cursor_left(&cursor) & ~(size_t)1);
}

const char *metadata_guid(Arena *arena, const Metadata *metadata, Token row, int column) {
  Cursor cursor = cursor_after(metadata->guids, (size_t)(raw_cell(metadata, row, column) - 1) * GUID_SIZE);
  Text text = {.arena = arena};
  text_print(&text, "%08x", cursor_32(&cursor));
  for (int part = 0; part < 2; part++) text_print(&text, "-%04x", cursor_16(&cursor));
  for (int byte = 0; byte < 8; byte++)
    text_print(&text, "%s%02x", byte == 0 || byte == 2 ? "-" : "", cursor_byte(&cursor));
  return text_string(&text);
}

TokenRange metadata_list(const Metadata *metadata, Token owner, int column) {
  Token first = metadata_cell(metadata, owner, column), limit = metadata_all(metadata, TOKEN_TABLE(first)).end;
  bool is_last = owner + 1 == metadata_all(metadata, TOKEN_TABLE(owner)).end;
  Token end = is_last ? limit : metadata_cell(metadata, owner + 1, column);
  if (first > end || end > limit) cursor_fail(&metadata->root, "a list of members is out of order");
  return (TokenRange){first, end};
}

/* The first row whose column is at least `value`. */
static Token lower_bound(const Metadata *metadata, TableId table, int column, uint32_t value) {
  TokenRange range = metadata_all(metadata, table);
  while (range.first < range.end) {
    Token middle = range.first + (range.end - range.first) / 2;
    if (raw_cell(metadata, middle, column) < value)
      range.first = middle + 1;
    else
      range.end = middle;
  }
  return range.first;
}

Token metadata_list_owner(const Metadata *metadata, TableId table, int column, Token member) {
  return lower_bound(metadata, table, column, TOKEN_ROW(member) + 1) - 1;
}

TokenRange metadata_find(const Metadata *metadata, TableId table, int column, Token key) {
  const IndexKind *kind = index_kind(table, column);
  for (uint32_t tag = 0; tag < kind->count; tag++) {
    if (kind->tables[tag] != TOKEN_TABLE(key)) continue;
    uint32_t value = TOKEN_ROW(key) << kind->tag_bits | tag;
    return (TokenRange){lower_bound(metadata, table, column, value), lower_bound(metadata, table, column, value + 1)};
  }
  return (TokenRange){0};
}

bool metadata_refers_to(const Metadata *metadata, const char *assembly_name) {
  TokenRange references = metadata_all(metadata, TABLE_ASSEMBLY_REFERENCE);
  for (Token token = references.first; token < references.end; token++)
    if (text_equal(metadata_string(metadata, token, ASSEMBLY_REFERENCE_NAME), assembly_name)) return true;
  return false;
}
