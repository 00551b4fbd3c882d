/* seal.c: usage: manifest_seal SATELLITE. Mends the checksum of a manifest that a test has edited. */
#include "manifest/writer.h"
#include "support/files.h"

int main(int count, char **arguments) {
  MappedFile file;
  if (count != 2 || !system_map_file(arguments[1], &file)) return 1;
  Arena arena = {0};
  Text copy = {.arena = &arena};
  text_add_bytes(&copy, (const char *)file.bytes, file.size);
  manifest_seal(copy.bytes, copy.length);
  return !system_update_file(&arena, arguments[1], copy.bytes, copy.length);
}
