/* memory.h: which memory a kernel reads and writes. An inclusion-based points-to analysis of one entry point, with a
 * copy of each function for each chain of calls, that tells the fields of objects apart but not those of structs. */
#ifndef HYBRIDIZER_MEMORY_H
#define HYBRIDIZER_MEMORY_H

#include "ir/program.h"

typedef enum {
  ORIGIN_PARAMETER, /* all that the host's argument reaches */
  ORIGIN_STATIC,    /* likewise, and the static itself */
  ORIGIN_ADDRESS,   /* an address that came as an integer */
  ORIGIN_KERNEL,    /* a slot, an allocation or a literal */
} OriginKind;

typedef struct {
  OriginKind kind;
  Instruction *instruction; /* the parameter, a use of the static, or the slot, allocation or literal */
  Function *function;
  const Instruction *loop; /* the distributed loop in which it is made, or null */
} Origin;

typedef struct Place Place;
typedef LIST(Place *) PlaceSet;

struct Place {
  const Origin *origin;
  /* Which part: a field of an object or a static, elements of a type, or (with neither) any raw memory. */
  Field *field;
  Type *element;
  PlaceSet contents;
  int64_t mark; /* for joining sets */
};

typedef struct {
  const Place *place;
  bool is_write;
  bool is_certain;         /* the address can have no other origin, and no header hides what is done with it */
  const Instruction *loop; /* the distributed loop that it happens in, or null */
  const Position *position;
} Access;

/* A pointer to the kernel's memory is stored in memory that may live longer. */
typedef struct {
  const Origin *stored, *target;
  const Function *function;
  const Position *position;
  bool is_certain; /* the user's own store, and its target can only be the host's */
} Escape;

typedef struct {
  LIST(Access) accesses;
  HostWrites writes; /* each line, where `accesses` has only the first */
  LIST(Escape) escapes;
  /* Outside the distributed loops: */
  bool has_serial_output;       /* or calls a native function for its effect */
  bool has_serial_heap;         /* allocates in a loop, or an amount that is not constant */
  InstructionList hidden_loops; /* parallel loops in functions that could not be inlined */
} MemoryUse;

MemoryUse memory_analyse(Function *kernel);
/* Whether two places of the host may be the same memory. The host can pass one array twice, so origins do not count. */
bool places_may_overlap(const Place *first, const Place *second);

#endif
