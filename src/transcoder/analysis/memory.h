/* memory.h: which memory a kernel reads and writes, and which of its own objects may outlive their place. */
#ifndef HYBRIDIZER_MEMORY_H
#define HYBRIDIZER_MEMORY_H

#include "analysis/points_to.h"

typedef struct {
  const Place *place;
  bool is_write;
  bool is_certain;         /* the address can have no other origin, and no header hides what is done with it */
  const Instruction *loop; /* the distributed loop that it happens in, or null */
  const Position *position;
  bool is_observed;    /* a read whose value can matter */
  bool is_atomic;      /* or made by some other native function */
  bool is_own_element; /* `array[i]`, in the body of a loop over i */
} Access;

/* An atomic operation, a volatile access or a fence. */
typedef struct {
  Instruction *instruction;
  const Instruction *loop;
  bool is_in_shared_memory;
} Synchronisation;

/* A pointer to the kernel's memory is stored in memory that may live longer. */
typedef struct {
  const Origin *stored, *target;
  const Function *function;
  const Position *position;
  bool is_dangling; /* the user's own store into the host's memory, of something that cannot come back as an object */
} Escape;

typedef struct {
  LIST(Access) accesses;
  HostWrites writes; /* each line, where `accesses` has only the first */
  LIST(Escape) escapes;
  PlaceSet thrown;                        /* the exceptions that go to the host as objects */
  LIST(Synchronisation) updates;          /* Interlocked calls whose result is dropped */
  LIST(Synchronisation) synchronisations; /* all the others, through which one thread can learn of another */
  bool stores_raw_pointers;               /* in memory of the host's that is neither a field nor an element */
  /* Outside the distributed loops: */
  bool has_serial_output;       /* or calls a native function for its effect */
  bool has_serial_heap;         /* allocates in a loop, or an amount that is not constant */
  InstructionList hidden_loops; /* parallel loops in functions that could not be inlined */
} MemoryUse;

/* All of the result is in the arena, but for `writes`, which lasts. */
MemoryUse memory_analyse(Arena *arena, Function *kernel);

#endif
