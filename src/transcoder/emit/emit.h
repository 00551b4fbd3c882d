/* emit.h: the two files of a satellite. The source has to be written first, since it fills the tables. */
#ifndef HYBRIDIZER_EMIT_H
#define HYBRIDIZER_EMIT_H

#include "emit/unit.h"

Text emit_source(Unit *unit, const char *file_name);
const HybManifest *emit_manifest(Unit *unit);
/* The extern "C" name of a kernel, such as Samples_Program_Add_kernel. */
const char *emit_symbol(Unit *unit, const EntryPoint *entry);
/* The name in [EntryPoint("Name")], or null. */
const char *emit_given_name(const EntryPoint *entry);

#endif
