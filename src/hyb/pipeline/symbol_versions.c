/* The records are those of the ELF specification, and of "Symbol Versioning" in the Linux Standard Base. */
#include "pipeline/symbol_versions.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"

enum { OLDEST_GLIBC_MINOR = 28 };
enum { SECTIONS_OFFSET_AT = 40, SECTION_COUNT_AT = 60, ELF_HEADER_SIZE = 64 };
enum { SECTION_DYNAMIC = 6, SECTION_NEEDS = 0x6ffffffe, SECTION_VERSIONS = 0x6fffffff };
enum { DYNAMIC_NEED_COUNT = 0x6fffffff, ANY_VERSION = 1 };

typedef struct {
  uint32_t name, type;
  uint64_t flags, address, offset, size;
  uint32_t link, info;
  uint64_t alignment, entry_size;
} Section;

/* A library, with a list of its versions. The offsets count from the record that holds them. */
typedef struct {
  uint16_t format, version_count;
  uint32_t file, first_version, next;
} Need;

typedef struct {
  uint32_t hash;
  uint16_t flags, index;
  uint32_t name, next;
} Version;

typedef struct {
  uint64_t tag, value;
} DynamicEntry;

typedef struct {
  char *bytes;
  Section *sections;
  int section_count;
} Elf;

static Section *find_section(const Elf *elf, uint32_t type) {
  for (int i = 0; i < elf->section_count; i++)
    if (elf->sections[i].type == type) return &elf->sections[i];
  return NULL;
}

static bool is_too_new(const char *version) {
  static const char start[] = "GLIBC_2.";
  return text_starts_with(version, start) && strtol(version + strlen(start), NULL, 10) > OLDEST_GLIBC_MINOR;
}

static void release_symbols(const Elf *elf, uint16_t index) {
  const Section *section = find_section(elf, SECTION_VERSIONS);
  uint16_t *indexes = (uint16_t *)(elf->bytes + section->offset);
  for (size_t i = 0; i < section->size / sizeof *indexes; i++)
    if (indexes[i] == index) indexes[i] = ANY_VERSION;
}

/* Writes the versions that stay to `kept`, and returns their count. */
static uint16_t filter_versions(const Elf *elf, const Need *need, const char *names, Version *kept) {
  uint16_t count = 0;
  const char *at = (const char *)need + need->first_version;
  for (int i = 0; i < need->version_count; i++, at += ((const Version *)at)->next) {
    Version version = *(const Version *)at;
    version.next = sizeof version;
    if (is_too_new(names + version.name))
      release_symbols(elf, version.index);
    else
      kept[count++] = version;
  }
  if (count > 0) kept[count - 1].next = 0;
  return count;
}

/* The loader takes no library with an empty list, so the section is written anew. */
static void filter_needs(const Elf *elf, Section *section) {
  const char *names = elf->bytes + elf->sections[section->link].offset, *at = elf->bytes + section->offset;
  char *filtered = memory_allocate(section->size), *end = filtered;
  Need *last = NULL;
  uint32_t count = 0;
  for (uint32_t i = 0; i < section->info; i++, at += ((const Need *)at)->next) {
    Need need = *(const Need *)at;
    need.version_count = filter_versions(elf, (const Need *)at, names, (Version *)(end + sizeof need));
    if (need.version_count == 0) continue;
    need.first_version = sizeof need;
    need.next = (uint32_t)(sizeof need + need.version_count * sizeof(Version));
    last = memcpy(end, &need, sizeof need);
    end += need.next;
    count++;
  }
  if (last) last->next = 0;
  memcpy(elf->bytes + section->offset, filtered, section->size);
  section->info = count;
  for (DynamicEntry *entry = (DynamicEntry *)(elf->bytes + find_section(elf, SECTION_DYNAMIC)->offset); entry->tag;
       entry++)
    if (entry->tag == DYNAMIC_NEED_COUNT) entry->value = count;
}

bool symbol_versions_lower(const char *path) {
  static const char magic[] = "\177ELF\2\1";
  FileContent file = system_read(path);
  if (file.size < ELF_HEADER_SIZE || memcmp(file.bytes, magic, strlen(magic)) != 0) return true;
  Elf elf = {.bytes = memcpy(memory_allocate(file.size), file.bytes, file.size)};
  elf.sections = (Section *)(elf.bytes + *(uint64_t *)(elf.bytes + SECTIONS_OFFSET_AT));
  elf.section_count = *(uint16_t *)(elf.bytes + SECTION_COUNT_AT);
  Section *needs = find_section(&elf, SECTION_NEEDS);
  if (!needs) return true;
  filter_needs(&elf, needs);
  return system_write_content(path, (FileContent){elf.bytes, file.size});
}
