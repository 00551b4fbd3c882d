#include "metadata/versions.h"

#include "support/files.h"

#include <errno.h>
#include <string.h>

enum { VERSION_PARTS = 4, PART_BITS = 16 };

/* Starts a VS_FIXEDFILEINFO, in which the structure's own version and then the file's follow. */
static const uint32_t fixed_file_info_magic = 0xFEEF04BD;

static uint64_t assembly_version(const Metadata *metadata) {
  uint64_t version = 0;
  for (int part = 0; part < VERSION_PARTS; part++)
    version = version << PART_BITS | metadata_cell(metadata, TOKEN(TABLE_ASSEMBLY, 1), ASSEMBLY_MAJOR + part);
  return version;
}

static uint64_t file_version(Cursor resources) {
  while (cursor_left(&resources) >= 4 * sizeof(uint32_t)) {
    if (cursor_32(&resources) != fixed_file_info_magic) continue;
    cursor_32(&resources);
    uint64_t high = cursor_32(&resources);
    return high << 32 | cursor_32(&resources);
  }
  return 0;
}

AssemblyVersions versions_of(const Image *image) {
  return (AssemblyVersions){assembly_version(&image->metadata), file_version(image_native_resources(image))};
}

AssemblyVersions versions_read(Diagnostics *diagnostics, const char *path) {
  MappedFile file;
  if (!system_map_file(path, &file))
    diagnostics_fail(diagnostics, DIAGNOSTIC_FILE, path, "cannot read it: %s", strerror(errno));
  Image image = {.file = {diagnostics, path, file.bytes, file.size}};
  image_read(&image);
  AssemblyVersions versions = versions_of(&image);
  system_unmap_file(file);
  return versions;
}

bool versions_prefer_own(AssemblyVersions own, AssemblyVersions framework) {
  return own.assembly != framework.assembly ? own.assembly > framework.assembly : own.file > framework.file;
}

const char *version_text(Arena *arena, uint64_t version) {
  Text text = {.arena = arena};
  for (int part = VERSION_PARTS - 1; part >= 0; part--)
    text_print(&text, "%d%s", (uint16_t)(version >> part * PART_BITS), part ? "." : "");
  return text_string(&text);
}
