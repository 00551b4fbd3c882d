#include "manifest/schema.h"

#include "manifest/format.h"

/* Each record becomes a function, so that its fields can name it as This. */
#define HYB_RECORD(Record, ...)                                                                                        \
  static const SchemaRecord *schema_of_##Record(void) {                                                                \
    typedef Record This;                                                                                               \
    static const SchemaField fields[] = {__VA_ARGS__};                                                                 \
    static const SchemaRecord record = {fields, sizeof fields / sizeof *fields};                                       \
    return &record;                                                                                                    \
  }

#define FIELD(KIND, Type, member)                                                                                      \
  .kind = SCHEMA_##KIND, .name = #member, .type = #Type, .offset = offsetof(This, member)
#define ONE(KIND, Type, member) FIELD(KIND, Type, member), .size = sizeof((This *)0)->member
#define MANY(KIND, Type, count, member)                                                                                \
  FIELD(KIND, Type, member), .size = sizeof(Type), .count_name = #count, .count_offset = offsetof(This, count)
#define BELOW(limit) .limit_offset = offsetof(HybManifest, limit)

#define HYB_NUMBER(Type, member) {ONE(NUMBER, Type, member)},
#define HYB_NUMBERS(Type, member, length) {ONE(NUMBER, Type, member)},
#define HYB_ENUM(Type, member) {ONE(NUMBER, Type, member)},
#define HYB_INDEX(member, limit) {ONE(INDEX, int32_t, member), BELOW(limit)},
#define HYB_OPTIONAL_INDEX(member, limit) {ONE(INDEX, int32_t, member), BELOW(limit), .is_optional = true},
#define HYB_TEXT(member) {ONE(TEXT, char *, member)},
#define HYB_OPTIONAL_TEXT(member) {ONE(TEXT, char *, member), .is_optional = true},
#define HYB_PART(Record, member) {ONE(RECORD, Record, member), .record = schema_of_##Record},
#define HYB_RECORDS(Record, count, member) {MANY(RECORD, Record, count, member), .record = schema_of_##Record},
#define HYB_INDEXES(count, member, limit) {MANY(INDEX, int32_t, count, member), BELOW(limit)},
#define HYB_TEXTS(count, member) {MANY(TEXT, char *, count, member)},
#include <hybridizer/manifest_records.h>

const SchemaField schema_root = {
    .kind = SCHEMA_RECORD, .type = "HybManifest", .size = sizeof(HybManifest), .record = schema_of_HybManifest};

bool schema_has_table(const SchemaField *field) {
  return field->count_name || field->kind == SCHEMA_RECORD;
}

static size_t value_size(const SchemaField *field) {
  return field->kind == SCHEMA_TEXT ? sizeof(ManifestOffset) : field->size;
}

size_t schema_stored_size(const SchemaField *field) {
  return schema_has_table(field) ? sizeof(ManifestOffset) : value_size(field);
}

size_t schema_row_size(const SchemaField *field) {
  if (field->kind != SCHEMA_RECORD) return value_size(field);
  const SchemaRecord *record = field->record();
  size_t size = 0;
  for (int i = 0; i < record->field_count; i++) size += schema_stored_size(&record->fields[i]);
  return size;
}
