/* schema.h: hybridizer/manifest_records.h as tables. */
#ifndef HYBRIDIZER_MANIFEST_SCHEMA_H
#define HYBRIDIZER_MANIFEST_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { SCHEMA_NUMBER, SCHEMA_INDEX, SCHEMA_TEXT, SCHEMA_RECORD } SchemaKind;

typedef struct SchemaRecord SchemaRecord;

/* In a list, `kind`, `type` and `size` are those of an item. Offsets and sizes are those of the C structs. */
typedef struct {
  SchemaKind kind;
  const char *name, *type;
  size_t offset, size;
  bool is_optional;
  const char *count_name; /* null unless it is a list */
  size_t count_offset;
  size_t limit_offset; /* of an index: the count in HybManifest that it stays below */
  const SchemaRecord *(*record)(void);
} SchemaField;

struct SchemaRecord {
  const SchemaField *fields;
  int field_count;
};

/* The HybManifest itself, as if it were a part. */
extern const SchemaField schema_root;

/* Whether its items are in a table of their own, as those of a list and a part are. */
bool schema_has_table(const SchemaField *field);
/* The bytes that the field takes in its record's row. */
size_t schema_stored_size(const SchemaField *field);
/* The bytes of each row in the field's table. */
size_t schema_row_size(const SchemaField *field);

#endif
