/* satellite_file.h: reads a satellite that has been built. */
#ifndef HYB_SATELLITE_FILE_H
#define HYB_SATELLITE_FILE_H

#include <hybridizer/manifest.h>
#include <stdbool.h>

/* What an interrupted copy left counts as one, so that a build replaces it. */
bool satellite_is_one(const char *path);
/* Loads it without running its initialisers, which may hold instructions that this processor lacks. Null, after an
 * error, if it is no satellite of this release. */
const HybManifest *satellite_open(const char *path);

#endif
