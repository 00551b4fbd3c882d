/* intrinsics.h: what an OP_NATIVE does. An intrinsic is a row of intrinsics.def. A foreign call, of a function or
 * expression that the user names, has a row of its own, which the importer fills in with the little that is known.
 * Passes read a row's effects and properties; only the emitter reads its spellings. */
#ifndef HYBRIDIZER_INTRINSICS_H
#define HYBRIDIZER_INTRINSICS_H

#include "ir/opcodes.h"
#include "types/model.h"

typedef enum {
  INTRINSIC_NONE,
#define ROW(name, ...) INTRINSIC_##name,
#include "ir/intrinsics.def"
#undef ROW
  INTRINSIC_COUNT
} IntrinsicId;

typedef enum {
  PROPERTY_INTERLOCKED = 1 << 0, /* an atomic operation that is also a fence, unless it has FLAG_RELAXED */
  PROPERTY_FENCE = 1 << 1,
  PROPERTY_MAY_SYNCHRONISE = 1 << 2, /* a fence, or a foreign function whose name suggests one */
  PROPERTY_CHECKED = 1 << 3,         /* `operation`, but it faults where that would overflow */
  PROPERTY_OPAQUE = 1 << 4,          /* `operation`, in a form that nvcc cannot reason about */
  PROPERTY_VIEW = 1 << 5,            /* makes a view for a wide loop: see hybridizer/cuda/wide.h */
  PROPERTY_INLINED = 1 << 22,        /* a part of a view, written where that is: behind the guard */
  PROPERTY_MASKED = 1 << 6,          /* its gang spelling also takes the mask of the running lanes */
  PROPERTY_RUNS_SCALAR = 1 << 7,     /* it has the instruction `scalar`, and that one's effects */
  PROPERTY_GRID_BARRIER = 1 << 8,
  PROPERTY_FOREIGN = 1 << 9,
  PROPERTY_OF_THREAD = 1 << 17, /* it tells threads apart or waits for one, so no other can run it in its place */
  /* Of the rows that import/vectors.h makes. */
  PROPERTY_PROCESSOR = 1 << 20, /* all of them: they ask the CPU, or use its own instructions */
  PROPERTY_VECTOR = 1 << 21,    /* the latter */
  /* Of foreign calls only. */
  PROPERTY_MEMBER = 1 << 10,     /* a member function of its first operand */
  PROPERTY_EXPRESSION = 1 << 11, /* its text is all of it, without arguments */
  PROPERTY_READS_THREAD_INDEX = 1 << 12,
} IntrinsicProperty;

typedef enum {
  ATOMIC_NONE,
  ATOMIC_ADD,
  ATOMIC_AND,
  ATOMIC_OR,
  ATOMIC_MINIMUM,
  ATOMIC_MAXIMUM,
  ATOMIC_EXCHANGE,
  ATOMIC_COMPARE_EXCHANGE,
  ATOMIC_OTHER, /* of a foreign call */
} AtomicOperator;

typedef struct {
  const char *name;
  int effects;    /* Effect */
  int properties; /* IntrinsicProperty */
  AtomicOperator atomic;
  Opcode operation;          /* that it is a checked, opaque or gang's form of */
  bool is_for_gangs;         /* only the vectoriser makes it */
  const char *spelling;      /* on every target, since the device headers give each its own definition */
  const char *gang_spelling; /* for vectors in place of its operands and result; without one, lanes take turns */
} Intrinsic;

extern const Intrinsic intrinsics[INTRINSIC_COUNT];

/* By its name in any case; INTRINSIC_NONE if there is none. */
IntrinsicId intrinsic_named(const char *name);
/* These have to exist. `property` is PROPERTY_CHECKED or PROPERTY_OPAQUE. */
IntrinsicId intrinsic_form_of(Opcode operation, IntrinsicProperty property);
IntrinsicId intrinsic_gang_form_of(Opcode operation);

struct Instruction;
/* Whether the result and operands of an OP_NATIVE are what its row asks for. */
bool intrinsic_types_agree(const struct Instruction *native);

#endif
