/* NVIDIA does not document the layout. This is what nvcc writes without compression. */
#include "pipeline/fatbin.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  uint32_t magic;
  uint16_t version, header_size;
  uint64_t size;
} Header;

typedef struct {
  uint16_t kind, version;
  uint32_t header_size;
  uint64_t size;
  uint32_t compressed_size, options_offset;
  uint16_t code_minor, code_major; /* PTX's version, or that of a cubin's ABI */
  uint32_t architecture;
  uint32_t name_offset, name_size;
  uint64_t flags;
  uint64_t unused[2];
} Entry;

enum { KIND_PTX = 1, KIND_CUBIN = 2, ALIGNMENT = 8, ELF_ABI_VERSION_AT = 8, FIRST_BLACKWELL = 100 };
enum { IS_64_BIT = 1, IS_LINUX = 0x10, IS_SPECIFIC = 1 << 20, IS_FOR_FAMILY = 1 << 21, IS_BLACKWELL_CUBIN = 1 << 24 };

static void read_ptx_version(const char *ptx, Entry *entry) {
  static const char directive[] = "\n.version ";
  char *end = NULL;
  const char *version = strstr(ptx, directive);
  if (!version) return;
  entry->code_major = (uint16_t)strtol(version + strlen(directive), &end, 10);
  entry->code_minor = (uint16_t)strtol(end + 1, NULL, 10);
}

static size_t number_at(const char *bytes, size_t offset, size_t size) {
  uint64_t number = 0;
  memcpy(&number, bytes + offset, size);
  return (size_t)number;
}

/* The offsets are those of ELF64's header and of its section headers. Empty if there is no such section. */
static FileContent find_section(const char *elf, const char *name) {
  const char *sections = elf + number_at(elf, 0x28, 8);
  size_t stride = number_at(elf, 0x3A, 2), count = number_at(elf, 0x3C, 2);
  const char *names = elf + number_at(sections + stride * number_at(elf, 0x3E, 2), 0x18, 8);
  for (const char *section = sections; section < sections + stride * count; section += stride)
    if (text_equal(names + number_at(section, 0, 4), name))
      return (FileContent){elf + number_at(section, 0x18, 8), number_at(section, 0x20, 8)};
  return (FileContent){"", 0};
}

static void add_padded(Text *text, FileContent content) {
  static const char zeros[ALIGNMENT];
  text_add_bytes(text, content.bytes, content.size);
  text_add_bytes(text, zeros, -text->length % ALIGNMENT);
}

/* What follows an Entry, if it has an options_offset: where the rest starts, the size of `extra`, a NUL, and `extra`.
 */
static Text options_of(FileContent extra) {
  const uint32_t place[] = {sizeof(Entry) + 2 * sizeof(uint32_t), (uint32_t)extra.size};
  Text options = {.arena = memory_arena()};
  text_add_bytes(&options, (const char *)place, sizeof place);
  text_add_bytes(&options, "", 1);
  add_padded(&options, extra);
  return options;
}

void fatbin_add(Text *entries, const char *code, FileContent content) {
  char *suffix = NULL;
  Text options = {0};
  Entry entry = {.kind = text_starts_with(code, "sm_") ? KIND_CUBIN : KIND_PTX,
                 .version = 0x101,
                 .size = content.size + -content.size % ALIGNMENT,
                 .architecture = (uint32_t)strtol(strchr(code, '_') + 1, &suffix, 10)};
  entry.flags = IS_64_BIT | IS_LINUX | (*suffix == 'a' ? IS_SPECIFIC : *suffix == 'f' ? IS_FOR_FAMILY : 0);
  if (entry.kind == KIND_PTX) {
    read_ptx_version(content.bytes, &entry);
    options = options_of((FileContent){"", 0});
  } else {
    entry.code_major = 1;
    entry.code_minor = (uint8_t)content.bytes[ELF_ABI_VERSION_AT];
    if (entry.architecture >= FIRST_BLACKWELL) {
      entry.flags |= IS_BLACKWELL_CUBIN;
      options = options_of(find_section(content.bytes, ".nv.compat"));
    }
  }
  entry.header_size = (uint32_t)(sizeof entry + options.length);
  entry.options_offset = options.length > 0 ? sizeof entry : 0;
  text_add_bytes(entries, (const char *)&entry, sizeof entry);
  if (options.length > 0) text_add_bytes(entries, options.bytes, options.length);
  add_padded(entries, content);
}

bool fatbin_write(const char *path, Text entries) {
  Header header = {.magic = 0xBA55ED50, .version = 1, .header_size = sizeof header, .size = entries.length};
  Text file = {.arena = memory_arena()};
  text_add_bytes(&file, (const char *)&header, sizeof header);
  text_add_bytes(&file, entries.bytes, entries.length);
  return system_write_content(path, (FileContent){file.bytes, file.length});
}
