/* settled_methods.h: everyday methods of .NET whose results its documentation fixes. The IL of any version will do for
 * them and for what they call, so another .NET does not make a kernel stale. */
#ifndef HYBRIDIZER_SETTLED_METHODS_H
#define HYBRIDIZER_SETTLED_METHODS_H

#include "types/model.h"

bool method_is_settled(Arena *arena, const Method *method);

#endif
