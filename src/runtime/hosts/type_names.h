/* type_names.h: types in messages. */
#ifndef RUNTIME_TYPE_NAMES_H
#define RUNTIME_TYPE_NAMES_H

#include <hybridizer/manifest.h>

/* Extends this thread's message by the name that Type.ToString() gives. */
void report_type_name(const HybManifest *manifest, int64_t id);

#endif
