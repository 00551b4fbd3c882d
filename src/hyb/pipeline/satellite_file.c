#include "pipeline/satellite_file.h"

#include <link.h>
#include <string.h>

#include "base/files.h"
#include "elf/truncation.h"

static const char manifest_symbol[] = "hybridizer_manifest";

static void empty_function_arrays(char *dynamic, size_t size) {
  for (size_t at = 0; at + sizeof(ElfW(Dyn)) <= size; at += sizeof(ElfW(Dyn))) {
    ElfW(Dyn) entry;
    memcpy(&entry, dynamic + at, sizeof entry);
    if (entry.d_tag == DT_INIT_ARRAYSZ || entry.d_tag == DT_FINI_ARRAYSZ) entry.d_un.d_val = 0;
    memcpy(dynamic + at, &entry, sizeof entry);
  }
}

/* The file is known to hold all of its segments. */
static void make_inert(char *image) {
  ElfW(Ehdr) header;
  memcpy(&header, image, sizeof header);
  for (size_t i = 0; i < header.e_phnum; i++) {
    ElfW(Phdr) segment;
    memcpy(&segment, image + header.e_phoff + i * sizeof segment, sizeof segment);
    if (segment.p_type == PT_DYNAMIC) empty_function_arrays(image + segment.p_offset, segment.p_filesz);
  }
}

static const HybManifest *find_manifest(const char *path) {
  if (elf_examine(path) == ELF_TRUNCATED) {
    report_error("cannot load '%s': it ends too soon", path);
    return NULL;
  }
  FileContent content = system_read(path);
  make_inert((char *)content.bytes);
  return system_find_symbol(content, path, manifest_symbol);
}

bool satellite_is_one(const char *path) {
  ElfState state = elf_examine(path);
  return state == ELF_TRUNCATED ||
         (state == ELF_WHOLE && system_file_holds(path, manifest_symbol, sizeof manifest_symbol));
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
