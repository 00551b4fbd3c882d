/* sample.h: a manifest with a value in every field, and no two alike in one record. */
#ifndef TESTS_MANIFEST_SAMPLE_H
#define TESTS_MANIFEST_SAMPLE_H

#include <hybridizer/manifest.h>

/* What version-N.satellite holds. A field that a later version adds gets its value only from that version on. */
HybManifest sample_manifest(int version);

#endif
