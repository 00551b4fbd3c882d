/* critical_sections.h: the code between entering a lock and leaving it in the same function, and whether all that it
 * does is to fold terms into numbers:
 *
 *   lock (gate) { sum += x; bins[k] |= y; if (z > most) most = z; least = Math.Min(least, z); }
 *
 * world/locks.h makes atomic operations of such updates. */
#ifndef HYBRIDIZER_CRITICAL_SECTIONS_H
#define HYBRIDIZER_CRITICAL_SECTIONS_H

#include "ir/program.h"

typedef struct {
  Instruction *load, *store; /* of one place */
  AtomicOperator operation;
  Instruction *term;
  bool subtracts;
  Instruction *test; /* the comparison that guards the store, if one does */
} Update;

typedef struct {
  Instruction *enter;
  InstructionList body, exits;
  bool is_closed; /* each way leads to an exit of the same lock, or to a throw */
  /* If it is closed, and has no other effect that another thread could see: */
  bool only_updates;
  LIST(Update) updates;
  InstructionList loads; /* the others, of memory that may be shared */
  /* If it is closed, and starts with `if (term < best)` around all else: the comparison and the load of `best`. */
  Update search;
  bool acts_if; /* that is the comparison's result */
  InstructionList stores;
  bool has_hidden_stores;
} CriticalSection;

/* `enter` is an INTRINSIC_ENTER_LOCK. Needs the function's users and dominators. */
CriticalSection critical_section_at(Arena *arena, Instruction *enter);

#endif
