#include "types/framework.h"

#include "metadata/image.h"
#include "support/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_MAJOR_VERSION = 8 };

static long targeted_version(Diagnostics *diagnostics, const char *path) {
  MappedFile file;
  if (!system_map_file(path, &file))
    diagnostics_fail(diagnostics, DIAGNOSTIC_FILE, path, "cannot read it: %s", strerror(errno));
  Image image = {.file = {diagnostics, path, file.bytes, file.size}};
  image_read(&image);
  long major = OLDEST_MAJOR_VERSION;
  TokenRange references = metadata_all(&image.metadata, TABLE_ASSEMBLY_REFERENCE);
  for (Token row = references.first; row < references.end; row++) {
    long version = metadata_cell(&image.metadata, row, ASSEMBLY_REFERENCE_MAJOR);
    if (text_equal(metadata_string(&image.metadata, row, ASSEMBLY_REFERENCE_NAME), "System.Runtime") && version > major)
      major = version;
  }
  system_unmap_file(file);
  return major;
}

const char *framework_find(Diagnostics *diagnostics, const char *assembly_path) {
  Arena *arena = diagnostics->arena;
  long wanted = targeted_version(diagnostics, assembly_path), best_major = 0, best_patch = 0;
  const char *root = system_dotnet_root(arena), *best = NULL;
  const char *runtimes = text_format(arena, "%s/shared/Microsoft.NETCore.App", root ? root : "");
  StringList versions = system_list_directory(arena, runtimes);
  FOR_EACH (version, versions) {
    const char *last_dot = strrchr(version, '.');
    long major = strtol(version, NULL, 10), patch = last_dot ? strtol(last_dot + 1, NULL, 10) : 0;
    if (major < wanted || (best && (major > best_major || (major == best_major && patch < best_patch)))) continue;
    best = version;
    best_major = major;
    best_patch = patch;
  }
  if (!best)
    diagnostics_fail(diagnostics, DIAGNOSTIC_USAGE, NULL,
                     ".NET %ld was not found: set DOTNET_ROOT, put dotnet on PATH, or give --framework-directory",
                     wanted);
  return text_format(arena, "%s/%s", runtimes, best);
}
