/* published.h: how pointers into a thread's arena get to where that thread's collector does not look: the host's
 * memory, shared memory, and objects that outlive an iteration. */
#ifndef HYBRIDIZER_PUBLISHED_H
#define HYBRIDIZER_PUBLISHED_H

#include "analysis/escapes.h"

typedef struct {
  /* An instruction may be listed twice. */
  InstructionList serial_stores; /* in the code that runs once */
  InstructionList spared_stores; /* in a shared loop, of an allocation with FLAG_ESCAPES */
  InstructionList pinned;        /* the allocations that other stores may publish, and pinned arrays */
  /* What iterations store outside themselves: in memory of the serial thread's, and elsewhere. */
  OriginList left_to_serial, left_to_all;
} Published;

Published published_by(Arena *arena, const EntryPoint *entry);

/* What a store or an atomic operation leaves at its first operand, if that holds pointers; else null. */
Instruction *instruction_stored_pointer(const Instruction *instruction);

#endif
