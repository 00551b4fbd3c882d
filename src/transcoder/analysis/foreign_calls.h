/* foreign_calls.h: lists the foreign calls that kernels reach. A call needs the headers of its caller's class too, so
 * this comes before the vectoriser, which inlines callers and keeps no scalar copy. */
#ifndef HYBRIDIZER_FOREIGN_CALLS_H
#define HYBRIDIZER_FOREIGN_CALLS_H

#include "ir/program.h"

void foreign_calls_list(Program *program);

#endif
