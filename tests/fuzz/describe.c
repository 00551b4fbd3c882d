#include "describe.h"

#include "metadata/il.h"

#include <inttypes.h>

enum { MOST_LOCALS = 1 << 10 };

/* The columns that the transcoder reads, a letter for each from the first: i for a number or an index, s for a string,
 * b for a blob, l for a list, and . for one that it does not read. */
static const char *const read_columns[TABLE_LIMIT] = {
    [TABLE_TYPE_REFERENCE] = "iss",
    [TABLE_TYPE] = "issill",
    [TABLE_FIELD] = "isb",
    [TABLE_METHOD] = "iiisbl",
    [TABLE_PARAMETER] = "iis",
    [TABLE_INTERFACE] = ".i",
    [TABLE_MEMBER_REFERENCE] = "isb",
    [TABLE_ATTRIBUTE] = "iib",
    [TABLE_SIGNATURE] = "b",
    [TABLE_OVERRIDE] = "iii",
    [TABLE_TYPE_SPECIFICATION] = "b",
    [TABLE_ASSEMBLY] = ".......s",
    [TABLE_ASSEMBLY_REFERENCE] = "i.....s",
    [TABLE_EXPORTED_TYPE] = "..ssi",
    [TABLE_GENERIC_PARAMETER] = ".ii",
    [TABLE_METHOD_SPECIFICATION] = "ib",
};

static uint64_t mix(uint64_t hash, uint64_t value) {
  return hash * 1000003 + value + 1;
}

static uint64_t hash_of(Cursor bytes) {
  uint64_t hash = 0;
  while (bytes.at < bytes.end) hash = mix(hash, *bytes.at++);
  return hash;
}

static void show(FILE *stream, uint64_t value) {
  (void)fprintf(stream, " %" PRIx64, value);
}

/* An index to no row is the same in any table. */
static void show_cell(FILE *stream, const Metadata *metadata, Token row, int column) {
  uint32_t value = metadata_cell(metadata, row, column);
  show(stream, TOKEN_ROW(value) ? value : 0);
}

static void show_range(FILE *stream, TokenRange range) {
  show(stream, range.end > range.first ? range.first : 0);
  show(stream, range.end - range.first);
}

/* A column of the row of `table` that belongs to `owner`, or 0. */
static void show_found(FILE *stream, const Metadata *metadata, TableId table, int key, Token owner, int column) {
  TokenRange rows = metadata_find(metadata, table, key, owner);
  show(stream, rows.end > rows.first ? metadata_cell(metadata, rows.first, column) : 0);
}

static void show_lookups(FILE *stream, const Metadata *metadata, Token row) {
  TableId table = TOKEN_TABLE(row);
  if (table != TABLE_TYPE && table != TABLE_FIELD && table != TABLE_METHOD) return;
  show_range(stream, metadata_find(metadata, TABLE_ATTRIBUTE, ATTRIBUTE_PARENT, row));
  if (table != TABLE_FIELD)
    show_range(stream, metadata_find(metadata, TABLE_GENERIC_PARAMETER, GENERIC_PARAMETER_OWNER, row));
  if (table != TABLE_TYPE)
    show(stream, metadata_list_owner(metadata, TABLE_TYPE, table == TABLE_FIELD ? TYPE_FIELDS : TYPE_METHODS, row));
  if (table == TABLE_FIELD) {
    show_found(stream, metadata, TABLE_FIELD_LAYOUT, FIELD_LAYOUT_FIELD, row, FIELD_LAYOUT_OFFSET);
    show_found(stream, metadata, TABLE_FIELD_DATA, FIELD_DATA_FIELD, row, FIELD_DATA_ADDRESS);
  }
  if (table != TABLE_TYPE) return;
  show_range(stream, metadata_find(metadata, TABLE_INTERFACE, INTERFACE_OWNER, row));
  show_range(stream, metadata_find(metadata, TABLE_OVERRIDE, OVERRIDE_OWNER, row));
  show_found(stream, metadata, TABLE_NESTED_TYPE, NESTED_TYPE_INNER, row, NESTED_TYPE_OUTER);
  show_found(stream, metadata, TABLE_CLASS_LAYOUT, CLASS_LAYOUT_OWNER, row, CLASS_LAYOUT_PACKING);
  show_found(stream, metadata, TABLE_CLASS_LAYOUT, CLASS_LAYOUT_OWNER, row, CLASS_LAYOUT_SIZE);
}

static uint64_t hash_of_code(const Metadata *metadata, const IlBody *body) {
  const IlInstruction *all = body->instructions.items;
  uint64_t hash = 0;
  FOR_EACH (il, body->instructions) {
    uint64_t operand = il_has_target(il.operation) ? all[il.operand].offset
                       : il.operation == IL_STRING ? hash_of(metadata_user_string(metadata, (Token)il.operand))
                                                   : (uint64_t)il.operand;
    hash = mix(mix(hash, il.offset), operand);
    for (int i = 0; il.targets && i < il.operand; i++) hash = mix(hash, all[il.targets[i]].offset);
  }
  return hash;
}

static void show_body(FILE *stream, Arena *arena, const Image *image, uint32_t address) {
  IlBody body = il_read(arena, image, address);
  const IlInstruction *all = body.instructions.items;
  show(stream, body.locals);
  show(stream, hash_of_code(&image->metadata, &body));
  FOR_EACH (clause, body.clauses) {
    show(stream, clause.kind);
    show(stream, all[clause.try_start].offset);
    show(stream, clause.try_end < body.instructions.count ? all[clause.try_end].offset : il_code_size(image, address));
    show(stream, all[clause.handler_start].offset);
  }
}

static void describe_row(FILE *stream, Arena *arena, const Image *image, Token row) {
  const Metadata *metadata = &image->metadata;
  const char *columns = read_columns[TOKEN_TABLE(row)];
  show(stream, row);
  for (int column = 0; columns[column]; column++) {
    if (columns[column] == 'i') show_cell(stream, metadata, row, column);
    if (columns[column] == 's') (void)fprintf(stream, " %s", metadata_string(metadata, row, column));
    if (columns[column] == 'b') show(stream, hash_of(metadata_blob(metadata, row, column)));
    if (columns[column] == 'l') show_range(stream, metadata_list(metadata, row, column));
  }
  show_lookups(stream, metadata, row);
  uint32_t address = TOKEN_TABLE(row) == TABLE_METHOD ? metadata_cell(metadata, row, METHOD_ADDRESS) : 0;
  if (address) show_body(stream, arena, image, address);
  (void)fputc('\n', stream);
}

void describe_assembly(FILE *stream, Arena *arena, const Image *image) {
  (void)fprintf(stream, "%s\n", metadata_guid(arena, &image->metadata, TOKEN(TABLE_MODULE, 1), MODULE_MVID));
  for (int table = 0; table < TABLE_LIMIT; table++) {
    TokenRange rows = read_columns[table] ? metadata_all(&image->metadata, (TableId)table) : (TokenRange){0};
    for (Token row = rows.first; row < rows.end; row++) describe_row(stream, arena, image, row);
  }
}

void describe_pdb(FILE *stream, Arena *arena, const Image *image, const Pdb *pdb) {
  TokenRange methods = metadata_all(&image->metadata, TABLE_METHOD);
  for (Token method = methods.first; method < methods.end; method++) {
    SequencePoints points = pdb_sequence_points(arena, pdb, method);
    FOR_EACH (point, points)
      (void)fprintf(stream, "%" PRIx32 "+%" PRIu32 " %s(%d,%d)\n", method, point.offset, point.file, point.line,
                    point.column);
    const char *names[MOST_LOCALS] = {0};
    pdb_local_names(pdb, method, names, MOST_LOCALS);
    for (int i = 0; i < MOST_LOCALS; i++)
      if (names[i]) (void)fprintf(stream, "%" PRIx32 " local %d %s\n", method, i, names[i]);
  }
}
