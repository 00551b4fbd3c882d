#include "library.h"

#include <link.h>
#include <string.h>

#include "system.h"

typedef struct {
  char *bytes;
  size_t size;
} Image;

static bool holds(Image image, size_t offset, size_t size) {
  return offset <= image.size && size <= image.size - offset;
}

static void empty_function_arrays(Image image, const ElfW(Phdr) * dynamic) {
  for (size_t at = 0; at + sizeof(ElfW(Dyn)) <= dynamic->p_filesz; at += sizeof(ElfW(Dyn))) {
    ElfW(Dyn) entry;
    memcpy(&entry, image.bytes + dynamic->p_offset + at, sizeof entry);
    if (entry.d_tag == DT_INIT_ARRAYSZ || entry.d_tag == DT_FINI_ARRAYSZ) entry.d_un.d_val = 0;
    memcpy(image.bytes + dynamic->p_offset + at, &entry, sizeof entry);
  }
}

/* False if the file is cut short, which the loader would answer with a signal. */
static bool make_inert(Image image) {
  ElfW(Ehdr) header;
  if (!holds(image, 0, sizeof header)) return false;
  memcpy(&header, image.bytes, sizeof header);
  if (!holds(image, header.e_phoff, header.e_phnum * sizeof(ElfW(Phdr)))) return false;
  for (size_t i = 0; i < header.e_phnum; i++) {
    ElfW(Phdr) segment;
    memcpy(&segment, image.bytes + header.e_phoff + i * sizeof segment, sizeof segment);
    if (!holds(image, segment.p_offset, segment.p_filesz)) return false;
    if (segment.p_type == PT_DYNAMIC) empty_function_arrays(image, &segment);
  }
  return true;
}

const void *library_find_data(const char *path, const char *symbol) {
  FileContent content = system_read(path);
  Image image = {(char *)content.bytes, content.size};
  if (make_inert(image)) return system_find_symbol(content, path, symbol);
  report_error("cannot load '%s': it ends too soon", path);
  return NULL;
}
