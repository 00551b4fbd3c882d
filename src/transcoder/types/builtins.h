/* builtins.h: `.builtins` files, which name native functions for methods that cannot carry [IntrinsicFunction]. */
#ifndef HYBRIDIZER_BUILTINS_H
#define HYBRIDIZER_BUILTINS_H

#include "types/model.h"

/* Reads universe->builtins_files. */
void builtins_read(Universe *universe);
/* The native name that they give to the method, or null. */
const char *builtins_find(const Method *method);

#endif
