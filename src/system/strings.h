/* strings.h: what every system's C library can do with text, though ISO C17 has no name for it. */
#ifndef SYSTEM_STRINGS_H
#define SYSTEM_STRINGS_H

#include "system/platform.h"

/* As strcmp, with ASCII letters of either case equal. */
SYSTEM_API int system_compare_ignoring_case(const char *first, const char *second);
/* From malloc; null without memory. */
SYSTEM_API char *system_copy_string(const char *string);
/* The first place in `bytes` that holds `part`, or null. */
SYSTEM_API const void *system_find_bytes(const void *bytes, size_t size, const void *part, size_t part_size);
/* How many bytes come before the first that is not UTF-8. */
SYSTEM_API size_t system_utf8_prefix(const char *bytes, size_t size);

#endif
