/* depfile.h: the one-rule makefiles in which compilers tell build tools what they read. */
#ifndef HYB_DEPFILE_H
#define HYB_DEPFILE_H

#include "base/text.h"

/* The inputs of the rule. */
StringList depfile_parse(const char *rule);
/* Empty if there is no such file. */
StringList depfile_read(const char *path);
bool depfile_write(const char *path, const char *target, StringList inputs);

#endif
