/* disguise.c: usage: cuda_double_disguise CPU_SATELLITE [CUB_LIBRARY] >CUDA_SATELLITE
 * Presents a CPU satellite, given by its absolute path, as a CUDA one that the double can run. Generated CPU code
 * ignores a launch's window, so it needs HYBRIDIZER_OVERLAP=0. */
#include "image.h"

#include "manifest/reader.h"
#include "manifest/writer.h"
#include "support/files.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
  MappedFile file, cub;
  DecodedManifest decoded;
  if (count < 2 || !system_map_file(arguments[1], &file) || manifest_read(file.bytes, file.size, &decoded) ||
      (count > 2 && !system_map_file(arguments[2], &cub))) {
    (void)fputs("cuda_double_disguise: cannot read its arguments\n", stderr);
    return 1;
  }
  decoded.manifest.flavor = "CUDA";
  if (count > 2) decoded.manifest.cub_library = manifest_digest(cub.bytes, cub.size);
  Arena arena = {0};
  const char *image = text_format(&arena, CUDA_DOUBLE_IMAGE "%s", arguments[1]);
  Text output = manifest_write_satellite(&arena, decoded.manifest, image, strlen(image) + 1);
  return fwrite(output.bytes, 1, output.length, stdout) != output.length;
}
