#include "types/framework.h"

#include "metadata/image.h"
#include "support/files.h"
#include "support/runtimes.h"

#include <errno.h>
#include <string.h>

static long targeted_version(Diagnostics *diagnostics, const char *path) {
  MappedFile file;
  if (!system_map_file(path, &file))
    diagnostics_fail(diagnostics, DIAGNOSTIC_FILE, path, "cannot read it: %s", strerror(errno));
  Image image = {.file = {diagnostics, path, file.bytes, file.size}};
  image_read(&image);
  long major = OLDEST_DOTNET_VERSION;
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
  long wanted = targeted_version(diagnostics, assembly_path);
  const char *root = system_dotnet_root(diagnostics->arena);
  const char *directory = root ? runtimes_find(diagnostics->arena, root, wanted, ROLL_FORWARD_IF_MISSING) : NULL;
  if (!directory)
    diagnostics_fail(diagnostics, DIAGNOSTIC_USAGE, NULL,
                     ".NET %ld was not found: set DOTNET_ROOT, put dotnet on PATH, or give --framework-directory",
                     wanted);
  return directory;
}
