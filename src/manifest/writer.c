#include "manifest/writer.h"

#include "manifest/reader.h"
#include "manifest/schema.h"
#include "support/checksum.h"
#include "support/map.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { WORDS_PER_LINE = 5 };

/* The block moves as it grows, so places in it are offsets. */
typedef struct {
  Text block;
  Map strings; /* from a string to its ManifestOffset */
} Writer;

static ManifestOffset append(Text *text, const void *bytes, size_t size) {
  size_t offset = text->length;
  /* The arena's limit is lower. */
  assert(offset + size <= UINT32_MAX);
  text_add_bytes(text, bytes, size);
  return (ManifestOffset)offset;
}

static ManifestOffset append_zeros(Text *text, size_t size) {
  return append(text, arena_allocate(text->arena, size), size);
}

static void pad_to(Text *text, size_t alignment) {
  append_zeros(text, (alignment - text->length % alignment) % alignment);
}

static ManifestOffset write_string(Writer *writer, const char *string) {
  if (!string) return 0;
  void **known = map_place_text(writer->block.arena, &writer->strings, string);
  if (!*known) {
    ManifestOffset *offset = *known = NEW(writer->block.arena, ManifestOffset);
    *offset = append(&writer->block, string, strlen(string) + 1);
  }
  return *(ManifestOffset *)*known;
}

static void store_offset(Writer *writer, size_t place, ManifestOffset offset) {
  memcpy(writer->block.bytes + place, &offset, sizeof offset);
}

static ManifestOffset write_table(Writer *writer, const SchemaField *field, const uint8_t *owner);

/* Writes a field's value, or one item of its table. */
static void write_value(Writer *writer, const SchemaField *field, const void *value, size_t place) {
  switch (field->kind) {
  case SCHEMA_NUMBER:
  case SCHEMA_INDEX: memcpy(writer->block.bytes + place, value, field->size); break;
  case SCHEMA_TEXT: {
    const char *string = *(const char *const *)value;
    store_offset(writer, place, write_string(writer, string || field->is_optional ? string : ""));
    break;
  }
  case SCHEMA_RECORD: {
    const SchemaRecord *record = field->record();
    for (const SchemaField *member = record->fields; member < record->fields + record->field_count; member++) {
      if (schema_has_table(member))
        store_offset(writer, place, write_table(writer, member, value));
      else
        write_value(writer, member, (const uint8_t *)value + member->offset, place);
      place += schema_stored_size(member);
    }
    break;
  }
  }
}

static ManifestOffset write_table(Writer *writer, const SchemaField *field, const uint8_t *owner) {
  ManifestTable table = {1, (uint32_t)schema_row_size(field)};
  const uint8_t *items = owner + field->offset;
  if (field->count_name) {
    memcpy(&table.row_count, owner + field->count_offset, sizeof(int32_t));
    memcpy((void *)&items, owner + field->offset, sizeof items);
  }
  if (table.row_count == 0) return 0;
  ManifestOffset offset = append(&writer->block, &table, sizeof table);
  size_t rows = append_zeros(&writer->block, (size_t)table.row_count * table.row_size);
  for (size_t i = 0; i < table.row_count; i++)
    write_value(writer, field, items + i * field->size, rows + i * table.row_size);
  return offset;
}

void manifest_seal(void *file, size_t size) {
  uint8_t *block = (uint8_t *)manifest_find(file, size);
  size_t room = block ? size - (size_t)(block - (uint8_t *)file) : 0;
  ManifestHeader header;
  if (room < sizeof header) return;
  memcpy(&header, block, sizeof header);
  if (header.size < sizeof header || header.size > room) return;
  header.checksum = checksum_of(block + MANIFEST_SUMMED_FROM, header.size - MANIFEST_SUMMED_FROM);
  memcpy(block, &header, sizeof header);
}

Text manifest_write_block(Arena *arena, const HybManifest *manifest) {
  Writer writer = {.block.arena = arena};
  Text *block = &writer.block;
  append_zeros(block, MANIFEST_ROOT);
  write_table(&writer, &schema_root, (const uint8_t *)manifest);
  append_zeros(block, 1);
  pad_to(block, sizeof(uint64_t));
  ManifestHeader header = {.magic = MANIFEST_MAGIC, .size = (uint32_t)block->length, .version = HYB_MANIFEST_VERSION};
  memcpy(block->bytes, &header, sizeof header);
  manifest_seal(block->bytes, block->length);
  return *block;
}

/* Linkers put a writable section of its own after all else that is loaded. So if the block is whole then so is the
 * library, and the loader, which answers a missing page with a signal, meets none. Windows' loader checks the size
 * itself. */
Text manifest_write_source(Arena *arena, const HybManifest *manifest) {
  Text block = manifest_write_block(arena, manifest), source = {.arena = arena};
  text_print(&source,
             "/* The manifest, which `hyb inspect` describes. */\n"
             "#ifdef _MSC_VER\n__declspec(dllexport) __declspec(align(%d))\n"
             "#elif defined _WIN32\n__attribute__((dllexport, aligned(%d)))\n"
             "#else\n__attribute__((visibility(\"default\"), section(\"hybridizer\"), aligned(%d)))\n#endif\n"
             "unsigned long long " MANIFEST_SYMBOL "[] = {",
             MANIFEST_ALIGNMENT, MANIFEST_ALIGNMENT, MANIFEST_ALIGNMENT);
  for (size_t i = 0; i < block.length / sizeof(uint64_t); i++) {
    uint64_t word = 0;
    memcpy(&word, block.bytes + i * sizeof word, sizeof word);
    text_print(&source, "%s0x%" PRIX64 ",", i % WORDS_PER_LINE ? " " : "\n    ", word);
  }
  text_add(&source, "\n};\n");
  return source;
}

/* With the fat binary first, cuobjdump finds the code. */
Text manifest_write_satellite(Arena *arena, HybManifest manifest, const char *image, size_t image_size) {
  manifest.image = manifest_digest(image, image_size);
  Text file = {.arena = arena}, block = manifest_write_block(arena, &manifest);
  append(&file, image, image_size);
  pad_to(&file, MANIFEST_ALIGNMENT);
  append(&file, block.bytes, block.length);
  return file;
}
