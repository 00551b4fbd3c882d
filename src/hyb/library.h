/* library.h: reads the data of a shared library. */
#ifndef HYB_LIBRARY_H
#define HYB_LIBRARY_H

/* Loads it without running its initialisers, which may hold instructions that this processor lacks. Null, after an
 * error, if it cannot be loaded or has no such symbol. */
const void *library_find_data(const char *path, const char *symbol);

#endif
