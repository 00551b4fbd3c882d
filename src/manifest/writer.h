/* writer.h: encodes a manifest as format.h says. The same manifest always gives the same bytes. */
#ifndef HYBRIDIZER_MANIFEST_WRITER_H
#define HYBRIDIZER_MANIFEST_WRITER_H

#include "manifest/format.h"
#include "support/text.h"

/* Sets the checksum of the block in these bytes, if they hold a whole one. */
void manifest_seal(void *file, size_t size);

Text manifest_write_block(Arena *arena, const HybManifest *manifest);
/* C or C++ that defines the block in a library. */
Text manifest_write_source(Arena *arena, const HybManifest *manifest);
/* All of a CUDA satellite. It sets the manifest's `image` by itself. */
Text manifest_write_satellite(Arena *arena, HybManifest manifest, const char *image, size_t image_size);

#endif
