/* includes.h: the headers that a source may include, for a compiler that writes no depfile. Conditions are not
 * evaluated, so the list may be longer than the compiler's. */
#ifndef HYB_INCLUDES_H
#define HYB_INCLUDES_H

#include "base/text.h"

/* Adds `path` and what it leads to, beside it or in `folders`. Fails for a header whose name comes from a macro. */
bool includes_collect(const char *path, StringList folders, StringList *files);

#endif
