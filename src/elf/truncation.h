/* truncation.h: tells a shared library that is cut short, which the loader would answer with a signal.
 * The runtime and hyb both compile this folder. */
#ifndef HYBRIDIZER_TRUNCATION_H
#define HYBRIDIZER_TRUNCATION_H

#include <stdbool.h>

/* Whether the file is only the start of an ELF file, down to no bytes at all, perhaps with zeros in place of the rest.
 * False for a file of another kind, and for one that cannot be read. */
bool elf_is_truncated(const char *path);

#endif
