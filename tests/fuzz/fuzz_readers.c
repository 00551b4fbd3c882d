/* The readers of PE files, metadata tables, IL and PDBs. An input that starts as a PDB does is that of Seed.dll;
 * an assembly may embed its own. */
#include "describe.h"
#include "target.h"

#include "metadata/versions.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

static void read_input(const uint8_t *bytes, size_t size, Diagnostics *diagnostics) {
  static MappedFile seed;
  if (!seed.size && !system_map_file("Seed.dll", &seed)) abort();
  Image image = {0};
  Pdb pdb = {0};
  image.file = pdb.file = (InputFile){diagnostics, "Seed.dll", bytes, size};
  bool is_pdb = size >= 4 && memcmp(bytes, "BSJB", 4) == 0;
  if (is_pdb) image.file = (InputFile){diagnostics, "Seed.dll", seed.bytes, seed.size};
  image_read(&image);
  if (!is_pdb) describe_assembly(stdout, diagnostics->arena, &image);
  if (!is_pdb) versions_of(&image);
  if (!(is_pdb || image.has_embedded_pdb) || pdb_read(diagnostics->arena, &pdb, &image)) return;
  /* A PDB that was accepted must not fail the build later. */
  static jmp_buf refused;
  diagnostics->stop = &refused;
  if (setjmp(refused)) abort();
  describe_pdb(stdout, diagnostics->arena, &image, &pdb);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static jmp_buf stop;
  static Arena arena = {.exhausted = &stop};
  Diagnostics diagnostics = {.arena = &arena, .stop = &stop, .is_muted = true};
  if (!setjmp(stop)) read_input(bytes, size, &diagnostics);
  arena_free(&arena);
  return 0;
}
