#include "pipeline/satellite_file.h"

#include <link.h>
#include <string.h>

#include "base/system.h"

static const char manifest_symbol[] = "hybridizer_manifest";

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

static const HybManifest *find_manifest(const char *path) {
  FileContent content = system_read(path);
  Image image = {(char *)content.bytes, content.size};
  if (make_inert(image)) return system_find_symbol(content, path, manifest_symbol);
  report_error("cannot load '%s': it ends too soon", path);
  return NULL;
}

bool satellite_is_one(const char *path) {
  FileContent content = system_read(path);
  return content.bytes && text_starts_with(content.bytes, "\177ELF") &&
         memmem(content.bytes, content.size, manifest_symbol, sizeof manifest_symbol);
}

const HybManifest *satellite_open(const char *path) {
  if (!satellite_is_one(path)) {
    report_error(system_status(path).exists ? "'%s' is not a Hybridizer satellite" : "there is no file '%s'", path);
    return NULL;
  }
  const HybManifest *manifest = find_manifest(path);
  if (!manifest || manifest->version == HYB_MANIFEST_VERSION) return manifest;
  report_error("'%s' was built by another version of Hybridizer; rebuild it", path);
  return NULL;
}
