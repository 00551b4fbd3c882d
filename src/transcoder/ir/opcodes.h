/* opcodes.h: the operations of the IR and what each may do besides giving a value. */
#ifndef HYBRIDIZER_OPCODES_H
#define HYBRIDIZER_OPCODES_H

#include <stdbool.h>

typedef enum {
  EFFECT_READS = 1 << 0,
  EFFECT_WRITES = 1 << 1,
  EFFECT_THREAD = 1 << 2, /* needs the hyb::Thread */
  EFFECT_FAULTS = 1 << 3,
  EFFECT_OUTPUT = 1 << 4,
  EFFECT_ORDERED = 1 << 5, /* neither removed nor moved, for a reason not listed here */
  EFFECT_INDEX = 1 << 6,   /* depends on which thread runs it */
  EFFECT_BARRIER = 1 << 7,
  EFFECT_SHARED = 1 << 8,
  EFFECT_HEAP = 1 << 9,
  EFFECT_RECURSION = 1 << 10,
  EFFECT_LOOP = 1 << 11,
  EFFECT_FOREIGN = 1 << 12,         /* calls a void function of a user's header, which may read the thread's index */
  EFFECT_STATIC_POINTERS = 1 << 13, /* uses a static that holds or leads to pointers */

  EFFECTS_OBSERVABLE = EFFECT_WRITES | EFFECT_FAULTS | EFFECT_OUTPUT | EFFECT_ORDERED,
  EFFECTS_UNKNOWN = EFFECT_READS | EFFECT_WRITES | EFFECT_FAULTS,
} Effect;

/* Each opcode is in one class. */
typedef enum {
  CLASS_FLOATING = 1 << 0, /* belongs to no block */
  CLASS_WRAPPING = 1 << 1, /* add, subtract and multiply */
  CLASS_DIVISION = 1 << 2,
  CLASS_BITWISE = 1 << 3, /* and, or and xor */
  CLASS_SHIFT = 1 << 4,
  CLASS_UNARY = 1 << 5,
  CLASS_EQUALITY = 1 << 6,
  CLASS_ORDERING = 1 << 7,
  CLASS_SELECTION = 1 << 8,
  CLASS_CONVERSION = 1 << 9,
  CLASS_ADDRESS = 1 << 10, /* one address from another, or from an object or array */
  CLASS_PART = 1 << 11,    /* of a struct or array value, without a read of memory */
  CLASS_OBJECT = 1 << 12,  /* type ids, and making or opening a delegate */
  CLASS_PENDING = 1 << 13, /* replaced once more of the program is known */
  CLASS_ALLOCATION = 1 << 14,
  CLASS_OPERAND_CHECK = 1 << 15, /* its operands alone say what is checked and which fault follows */
  CLASS_CONDITION_CHECK = 1 << 16,
  CLASS_JUMP = 1 << 17,
  CLASS_EXIT = 1 << 18,
  CLASS_OTHER = 1 << 19,

  CLASS_BINARY = CLASS_WRAPPING | CLASS_DIVISION | CLASS_BITWISE | CLASS_SHIFT,
  CLASS_ARITHMETIC = CLASS_BINARY | CLASS_UNARY,
  CLASS_COMPARISON = CLASS_EQUALITY | CLASS_ORDERING,
  CLASS_COMPUTATION = CLASS_ARITHMETIC | CLASS_COMPARISON | CLASS_SELECTION | CLASS_CONVERSION,
  CLASS_CHECK = CLASS_OPERAND_CHECK | CLASS_CONDITION_CHECK,
  CLASS_TERMINATOR = CLASS_JUMP | CLASS_EXIT,
} OpcodeClass;

typedef enum {
#define OPCODE(name, ...) OP_##name,
#include "ir/opcodes.def"
#undef OPCODE
  OPCODE_COUNT
} Opcode;

typedef struct {
  const char *text;
  OpcodeClass class;
  int effects; /* Effect */
} OpcodeInfo;

extern const OpcodeInfo opcodes[OPCODE_COUNT];

/* Whether it is in any of these classes. */
static inline bool opcode_is(Opcode op, int classes) {
  return opcodes[op].class & classes;
}

/* Manifests hold these numbers: see HYB_FORMULA_THREAD. */
typedef enum { THREAD_INDEX = 0, BLOCK_INDEX = 1, BLOCK_SIZE = 2, GRID_SIZE = 3 } ThreadValue;
enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_COUNT };

/* Allocated bytes are negative where only a run can tell. */
typedef enum {
  ESTIMATE_ALLOCATED_BYTES,
  ESTIMATE_HAS_LOOP,
  ESTIMATE_MAY_WAIT,
  ESTIMATE_TAKES_LOCK,
  ESTIMATE_USES_LOOP_STATE
} Estimate;

typedef enum { LOOP_FACT_SHARING, LOOP_FACT_FREES_HEAP } LoopFact;

/* Also the kernel library's Sharing enum. */
typedef enum { LOOP_SHARING_NONE, LOOP_SHARING_JOINED, LOOP_SHARING_GRID } LoopSharing;

#endif
