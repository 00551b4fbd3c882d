#include "pipeline/satellite_file.h"

#include <string.h>

#include "base/files.h"
#include "manifest/reader.h"
#include "manifest/writer.h"

bool satellite_is_ours(const char *path) {
  FileContent file = system_read(path);
  return file.bytes &&
         (manifest_find(file.bytes, file.size) || system_file_holds(path, MANIFEST_SYMBOL, sizeof MANIFEST_SYMBOL) ||
          system_file_holds(path, HYB_CUB_PREFIX, strlen(HYB_CUB_PREFIX)));
}

bool satellite_is_start_of(const char *path, const char *whole) {
  FileContent file = system_read(path);
  if (!file.bytes) return false;
  while (file.size > 0 && file.bytes[file.size - 1] == 0) file.size--;
  FileContent original = system_read(whole);
  return file.size == 0 || (file.size <= original.size && memcmp(file.bytes, original.bytes, file.size) == 0);
}

static bool read_whole(const char *path, FileContent *content) {
  *content = system_read(path);
  return content->bytes ||
         report_error(system_status(path).exists ? "cannot read '%s'" : "there is no file '%s'", path);
}

const HybManifest *satellite_open(const char *path) {
  FileContent file;
  if (!read_whole(path, &file)) return NULL;
  DecodedManifest *decoded = memory_allocate(sizeof *decoded);
  const char *problem = manifest_read(file.bytes, file.size, decoded);
  if (!problem) return &decoded->manifest;
  report_error("cannot read '%s': %s", path, problem);
  return NULL;
}

bool satellite_write_cuda(const char *path, CudaParts parts) {
  const HybManifest *translated = satellite_open(parts.manifest);
  FileContent image, cub = {0};
  if (!translated || !read_whole(parts.image, &image) || (parts.cub_library && !read_whole(parts.cub_library, &cub)))
    return false;
  HybManifest manifest = *translated;
  manifest.architectures = parts.architectures;
  if (cub.bytes) manifest.cub_library = manifest_digest(cub.bytes, cub.size);
  Text file = manifest_write_satellite(memory_arena(), manifest, image.bytes, image.size);
  /* Its time tells later steps whether it changed. */
  return system_has_contents(path, file.bytes, file.length) ||
         system_write_content(path, (FileContent){file.bytes, file.length});
}
