/* constant_memory.h: static arrays that ask for CUDA's constant memory. Each stays an ordinary array, and gets a copy
 * there that serves the reads which name the field. The runtime says for each launch which copies are right. */
#ifndef HYBRIDIZER_EMIT_CONSTANT_MEMORY_H
#define HYBRIDIZER_EMIT_CONSTANT_MEMORY_H

#include "emit/writer.h"

/* The text of a load from such an array, or null if the address is another. */
const char *constant_memory_load(Writer *writer, Instruction *address);
/* After all functions are written: the variable that holds the copies. */
void constant_memory_define(Unit *unit, Text *text);

#endif
