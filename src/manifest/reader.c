#include "manifest/reader.h"

#include "manifest/schema.h"
#include "support/checksum.h"

#include <stdlib.h>
#include <string.h>

#define WAY_OUT "; copy it again, or rebuild it"

static const char no_block[] = "it ends too soon, or is not a Hybridizer satellite of this version" WAY_OUT;
static const char too_short[] = "it ends too soon" WAY_OUT;
static const char wrong_checksum[] = "it is damaged, as its checksum shows" WAY_OUT;
static const char malformed[] = "its manifest is malformed; rebuild it";
static const char too_new[] = "it was built by a newer Hybridizer; update the runtime, or rebuild it with this version";
static const char too_old[] = "it was built by a Hybridizer that is too old; rebuild it";
static const char no_memory[] = "there is no memory for its manifest";

struct ManifestAllocation {
  ManifestAllocation *next;
  max_align_t bytes[];
};

typedef struct {
  const uint8_t *at;
  size_t left;
} Row;

typedef struct {
  DecodedManifest *decoded;
  const uint8_t *block;
  size_t size;
  size_t unread; /* tables do not overlap, so all rows together are no larger than the block */
  /* For each count of HybManifest, by its offset: the least that holds the indexes read so far. */
  int64_t least_counts[sizeof(HybManifest) / sizeof(int32_t)];
  const char *problem;
} Reader;

static void *allocate(Reader *reader, size_t size) {
  ManifestAllocation *allocation = calloc(1, sizeof *allocation + size);
  if (!allocation) {
    reader->problem = no_memory;
    return NULL;
  }
  allocation->next = reader->decoded->allocations;
  reader->decoded->allocations = allocation;
  return allocation->bytes;
}

/* A row that has ended is from before the field existed, and leaves `value` at zero. */
static void take(Reader *reader, Row *row, void *value, size_t size) {
  if (size <= row->left) {
    memcpy(value, row->at, size);
    *row = (Row){row->at + size, row->left - size};
  } else if (row->left > 0) {
    reader->problem = malformed;
  }
}

static ManifestOffset take_offset(Reader *reader, Row *row) {
  ManifestOffset offset = 0;
  take(reader, row, &offset, sizeof offset);
  if (offset < reader->size) return offset;
  reader->problem = malformed;
  return 0;
}

/* Gives no rows for the offset 0, and where they would not fit. */
static ManifestTable open_table(Reader *reader, ManifestOffset offset, const uint8_t **rows) {
  ManifestTable table = {0};
  Row rest = {reader->block + offset, offset ? reader->size - offset : 0};
  take(reader, &rest, &table, sizeof table);
  uint64_t size = (uint64_t)table.row_count * table.row_size;
  *rows = rest.at;
  if (size < table.row_count || size > rest.left || size > reader->unread || table.row_count > INT32_MAX) {
    reader->problem = malformed;
    return (ManifestTable){0};
  }
  reader->unread -= size;
  return table;
}

static void note_index(Reader *reader, const SchemaField *field, int32_t index) {
  int64_t *least = &reader->least_counts[field->limit_offset / sizeof(int32_t)];
  if (index < 0) reader->problem = malformed;
  if (index >= *least && (index != 0 || !field->is_optional)) *least = (int64_t)index + 1;
}

static void read_table(Reader *reader, const SchemaField *field, ManifestOffset offset, uint8_t *owner);

/* Reads a field's value, or one item of its table. The schema bounds the recursion. */
static void read_value(Reader *reader, const SchemaField *field, Row *row, void *value) {
  switch (field->kind) {
  case SCHEMA_NUMBER: take(reader, row, value, field->size); break;
  case SCHEMA_INDEX:
    take(reader, row, value, field->size);
    note_index(reader, field, *(int32_t *)value);
    break;
  case SCHEMA_TEXT: {
    ManifestOffset offset = take_offset(reader, row);
    *(const char **)value = offset ? (const char *)reader->block + offset : field->is_optional ? NULL : "";
    break;
  }
  case SCHEMA_RECORD: {
    const SchemaRecord *record = field->record();
    for (const SchemaField *member = record->fields; member < record->fields + record->field_count; member++) {
      if (schema_has_table(member))
        read_table(reader, member, take_offset(reader, row), value);
      else
        read_value(reader, member, row, (uint8_t *)value + member->offset);
    }
    break;
  }
  }
}

static void read_table(Reader *reader, const SchemaField *field, ManifestOffset offset, uint8_t *owner) {
  const uint8_t *rows = NULL;
  ManifestTable table = open_table(reader, offset, &rows);
  if (!field->count_name) {
    read_value(reader, field, &(Row){rows, table.row_count ? table.row_size : 0}, owner + field->offset);
    return;
  }
  uint8_t *items = table.row_count ? allocate(reader, table.row_count * field->size) : NULL;
  if (!items) return;
  memcpy(owner + field->count_offset, &table.row_count, sizeof(int32_t));
  memcpy(owner + field->offset, (const void *)&items, sizeof items);
  for (size_t i = 0; i < table.row_count && !reader->problem; i++)
    read_value(reader, field, &(Row){rows + i * table.row_size, table.row_size}, items + i * field->size);
}

static bool indexes_fit(const Reader *reader) {
  const SchemaRecord *root = schema_root.record();
  for (const SchemaField *list = root->fields; list < root->fields + root->field_count; list++) {
    if (!list->count_name) continue;
    int32_t count = 0;
    memcpy(&count, (const uint8_t *)&reader->decoded->manifest + list->count_offset, sizeof count);
    if (count < reader->least_counts[list->count_offset / sizeof(int32_t)]) return false;
  }
  return true;
}

static const char *check_block(const uint8_t *block, size_t room, ManifestHeader *header) {
  if (room < sizeof *header) return too_short;
  memcpy(header, block, sizeof *header);
  if (header->size > room) return too_short;
  if (header->size <= MANIFEST_ROOT ||
      checksum_of(block + MANIFEST_SUMMED_FROM, header->size - MANIFEST_SUMMED_FROM) != header->checksum)
    return wrong_checksum;
  if (header->version > HYB_MANIFEST_VERSION) return too_new;
  if (header->version < HYB_OLDEST_MANIFEST_VERSION) return too_old;
  return block[header->size - 1] == 0 ? NULL : malformed;
}

static const char *decode(const uint8_t *block, DecodedManifest *decoded) {
  Reader reader = {.decoded = decoded, .size = decoded->header.size, .unread = decoded->header.size};
  void *copy = allocate(&reader, reader.size);
  if (!copy) return reader.problem;
  reader.block = memcpy(copy, block, reader.size);
  read_table(&reader, &schema_root, MANIFEST_ROOT, (uint8_t *)&decoded->manifest);
  return reader.problem ? reader.problem : indexes_fit(&reader) ? NULL : malformed;
}

static const char *check_image(HybDigest image, const void *file, size_t room) {
  if (image.size == 0) return NULL;
  return image.size <= room && manifest_describes(image, file, image.size) ? NULL : wrong_checksum;
}

const uint8_t *manifest_find(const void *file, size_t size) {
  const uint8_t *bytes = file;
  for (size_t at = 0; at + sizeof MANIFEST_MAGIC <= size; at += MANIFEST_ALIGNMENT)
    if (memcmp(bytes + at, MANIFEST_MAGIC, sizeof MANIFEST_MAGIC) == 0) return bytes + at;
  return NULL;
}

const char *manifest_read(const void *file, size_t size, DecodedManifest *decoded) {
  *decoded = (DecodedManifest){0};
  const uint8_t *block = manifest_find(file, size);
  if (!block) return no_block;
  size_t start = (size_t)(block - (const uint8_t *)file);
  const char *problem = check_block(block, size - start, &decoded->header);
  if (!problem) problem = decode(block, decoded);
  if (!problem) problem = check_image(decoded->manifest.image, file, start);
  if (problem) manifest_release(decoded);
  return problem;
}

void manifest_release(DecodedManifest *decoded) {
  for (ManifestAllocation *allocation = decoded->allocations, *next; allocation; allocation = next) {
    next = allocation->next;
    free(allocation);
  }
  *decoded = (DecodedManifest){0};
}

HybDigest manifest_digest(const void *bytes, size_t size) {
  return (HybDigest){size, checksum_of(bytes, size)};
}

bool manifest_describes(HybDigest digest, const void *bytes, size_t size) {
  return digest.size == size && digest.checksum == checksum_of(bytes, size);
}

int manifest_stem_length(const char *satellite) {
  const char *dot = strrchr(satellite, '.');
  return (int)(dot && strcmp(dot, ".dll") == 0 ? (size_t)(dot - satellite) : strlen(satellite));
}
