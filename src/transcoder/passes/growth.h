/* growth.h: nvcc inlines nearly every call, so its time and the kernel's size grow with the tree of calls, not with the
 * code. Marks the functions whose copies would add too much, which then stay out of line. On a GPU the limits are
 * tighter for what only prepares an exception, and in a kernel that is large even so, whose cold code also moves out.
 */
#ifndef HYBRIDIZER_GROWTH_H
#define HYBRIDIZER_GROWTH_H

#include "ir/program.h"

void growth_limit(Program *program);

#endif
