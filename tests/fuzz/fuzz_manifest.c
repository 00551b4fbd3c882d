/* The reader of satellites. What it accepts is written again, which follows every pointer, and must then read back. */
#include "target.h"

#include "manifest/reader.h"
#include "manifest/writer.h"

#include <stdlib.h>
#include <string.h>

static void try_reading(const uint8_t *bytes, size_t size) {
  DecodedManifest first, second;
  if (manifest_read(bytes, size, &first)) return;
  Arena arena = {0};
  Text written = manifest_write_satellite(&arena, first.manifest, "image", strlen("image"));
  if (manifest_read(written.bytes, written.length, &second)) abort();
  Text again = manifest_write_satellite(&arena, second.manifest, "image", strlen("image"));
  if (again.length != written.length || memcmp(again.bytes, written.bytes, again.length) != 0) abort();
  manifest_release(&first);
  manifest_release(&second);
  arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  try_reading(bytes, size);
  uint8_t *mended = size ? malloc(size) : NULL;
  if (!mended) return 0;
  /* Otherwise no mutation would get past the checksum. */
  manifest_seal(memcpy(mended, bytes, size), size);
  try_reading(mended, size);
  free(mended);
  return 0;
}
