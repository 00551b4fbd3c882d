/* Usage: describe_files ASSEMBLY...   Describes each, and the PDB beside it if there is one. */
#include "describe.h"

#include "support/files.h"

#include <string.h>

static bool open_input(InputFile *file, const char *path, Diagnostics *diagnostics) {
  MappedFile mapped;
  if (!system_map_file(path, &mapped)) return false;
  *file = (InputFile){diagnostics, path, mapped.bytes, mapped.size};
  return true;
}

static void describe_file(const char *path, Diagnostics *diagnostics) {
  Arena *arena = diagnostics->arena;
  Image image = {0};
  Pdb pdb = {0};
  if (!open_input(&image.file, path, diagnostics))
    diagnostics_fail(diagnostics, DIAGNOSTIC_FILE, path, "cannot read it");
  puts(path);
  image_read(&image);
  describe_assembly(stdout, arena, &image);
  if (!open_input(&pdb.file, text_format(arena, "%.*spdb", (int)(strlen(path) - strlen("dll")), path), diagnostics))
    return;
  const char *cause = pdb_read(arena, &pdb, &image);
  if (cause) diagnostics_fail(diagnostics, DIAGNOSTIC_FILE, pdb.file.path, "it %s", cause);
  describe_pdb(stdout, arena, &image, &pdb);
}

int main(int count, char **arguments) {
  static jmp_buf stop;
  static Arena arena = {.exhausted = &stop};
  if (setjmp(stop)) return 1;
  for (int i = 1; i < count; i++) {
    describe_file(arguments[i], &(Diagnostics){.arena = &arena, .stop = &stop});
    arena_free(&arena);
  }
  return 0;
}
