/* hashes.h: the hash codes that the runtime makes up differ between host and kernel (see Hashes in the kernel library).
 * If the host may pass a table that was built with them, asking for one in a kernel becomes OP_UNSUPPORTED. */
#ifndef HYBRIDIZER_HASHES_H
#define HYBRIDIZER_HASHES_H

#include "ir/program.h"

void hashes_guard(Program *program);

#endif
