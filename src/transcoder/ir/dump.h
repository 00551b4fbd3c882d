/* dump.h: the IR as text, for --dump-ir. */
#ifndef HYBRIDIZER_DUMP_H
#define HYBRIDIZER_DUMP_H

#include "ir/ir.h"

const char *dump_instruction(Arena *arena, const Instruction *instruction);
const char *dump_function(const Function *function);

#endif
