/* satellite_file.h: reads and writes the file of a satellite, and never loads it. */
#ifndef HYB_SATELLITE_FILE_H
#define HYB_SATELLITE_FILE_H

#include <hybridizer/manifest.h>
#include <stdbool.h>

/* Paths, but for the architectures. */
typedef struct {
  const char *manifest; /* the transcoder's block */
  const char *image;
  const char *architectures;
  const char *cub_library; /* or null */
} CudaParts;

/* Whether some version of Hybridizer built it as a satellite or as CUB's library, even if it is damaged. */
bool satellite_is_ours(const char *path);
/* Whether it is what an interrupted copy of `whole` left: its start, perhaps with zeros in place of the rest. */
bool satellite_is_start_of(const char *path, const char *whole);
/* Null, after an error, if it cannot be read. The manifest lasts as long as the program. */
const HybManifest *satellite_open(const char *path);
bool satellite_write_cuda(const char *path, CudaParts parts);

#endif
