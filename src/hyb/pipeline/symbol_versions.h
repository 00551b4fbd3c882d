/* symbol_versions.h: lets a Linux library that was linked with a new glibc load with an old one. */
#ifndef HYB_SYMBOL_VERSIONS_H
#define HYB_SYMBOL_VERSIONS_H

#include <stdbool.h>

/* The linker asks for the newest version of each function, such as exp@GLIBC_2.29, and the loader refuses the file
 * where that is unknown. This takes away each demand for a version after 2.28, so any version of those functions will
 * do. A file that is not 64-bit ELF is left alone. */
bool symbol_versions_lower(const char *path);

#endif
