/* reader.h: finds and decodes the manifest in the bytes of a satellite, and runs none of its code.
 * Any bytes are safe to read: every offset, count and HYB_INDEX is checked, and the work is linear in the size. What
 * the other numbers mean to the kernels is guarded by the checksum alone, and trusted as far as the code is.
 * Tests: tests/manifest, tests/fuzz/fuzz_manifest.c */
#ifndef HYBRIDIZER_MANIFEST_READER_H
#define HYBRIDIZER_MANIFEST_READER_H

#include "manifest/format.h"

#include <hybridizer/cub_call.h>
#include <stdbool.h>

typedef struct ManifestAllocation ManifestAllocation;

/* It has no pointer into the bytes that it was read from. */
typedef struct {
  HybManifest manifest;
  ManifestHeader header;
  ManifestAllocation *allocations;
} DecodedManifest;

/* Null if the bytes have no block. */
const uint8_t *manifest_find(const void *file, size_t size);
/* Returns null, or else why the file is refused, as the end of a message; then there is nothing to release. */
const char *manifest_read(const void *file, size_t size, DecodedManifest *decoded);
void manifest_release(DecodedManifest *decoded);

HybDigest manifest_digest(const void *bytes, size_t size);
bool manifest_describes(HybDigest digest, const void *bytes, size_t size);

/* The format and the arguments of a printf that gives the path of a satellite's CUB library. */
#define MANIFEST_CUB_PATH(satellite) "%.*s" HYB_CUB_LIBRARY_ENDING, manifest_stem_length(satellite), (satellite)
int manifest_stem_length(const char *satellite);

#endif
