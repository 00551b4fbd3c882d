/* resources.h: the strings in an assembly's embedded .resources files, where .NET keeps the text of its messages. */
#ifndef HYBRIDIZER_RESOURCES_H
#define HYBRIDIZER_RESOURCES_H

#include "metadata/image.h"

/* For a name in UTF-16. Null if there is no such string. */
const char *resources_find_string(Arena *arena, const Image *image, Cursor name);

#endif
