/* opcodes.h: the operations of the IR and what each may do besides giving a value. */
#ifndef HYBRIDIZER_OPCODES_H
#define HYBRIDIZER_OPCODES_H

/* The first eight are also the kernel library's Effects enum. */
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

/* Integer operations wrap, and take their signedness from the operands' type. */
#define IR_OPCODES(X)                                                                                                  \
  /* These belong to no block. */                                                                                      \
  X(CONSTANT, "constant", 0) /* `integer` holds the bits; zero is the default of any type */                           \
  X(PARAMETER, "parameter", 0)                                                                                         \
  X(SLOT, "slot", 0)                 /* the address of a local */                                                      \
  X(STATIC, "static", EFFECT_THREAD) /* the address of `field` */                                                      \
  X(DATA, "data", 0)                 /* the address of the initial bytes of `field` */                                 \
  X(STRING, "string", 0)                                                                                               \
  X(SINGLETON, "singleton", 0)    /* an object without fields */                                                       \
  X(TYPE_CONSTANT, "type", 0)     /* the id of `subject` */                                                            \
  X(METHOD_CONSTANT, "method", 0) /* the id of `callee` as a delegate's target */                                      \
  /* The rest are in blocks. */                                                                                        \
  X(PHI, "phi", 0)                                                                                                     \
  X(ADD, "add", 0)                                                                                                     \
  X(SUBTRACT, "subtract", 0)                                                                                           \
  X(MULTIPLY, "multiply", 0)                                                                                           \
  X(DIVIDE, "divide", 0)                                                                                               \
  X(REMAINDER, "remainder", 0)                                                                                         \
  X(AND, "and", 0)                                                                                                     \
  X(OR, "or", 0)                                                                                                       \
  X(XOR, "xor", 0)                                                                                                     \
  X(SHIFT_LEFT, "shift_left", 0)                                                                                       \
  X(SHIFT_RIGHT, "shift_right", 0)                                                                                     \
  X(NEGATE, "negate", 0)                                                                                               \
  X(NOT, "not", 0)                                                                                                     \
  X(EQUAL, "equal", 0)                                                                                                 \
  X(NOT_EQUAL, "not_equal", 0)                                                                                         \
  X(LESS, "less", 0)                                                                                                   \
  X(LESS_EQUAL, "less_equal", 0)                                                                                       \
  X(GREATER, "greater", 0)                                                                                             \
  X(GREATER_EQUAL, "greater_equal", 0)                                                                                 \
  X(SELECT, "select", 0)                                                                                               \
  X(CONVERT, "convert", 0)                                                                                             \
  X(FIELD, "field", 0)     /* the address of `field` in an object, or in the struct at an address */                   \
  X(EXTRACT, "extract", 0) /* `field` of a struct value */                                                             \
  X(ELEMENT, "element", 0) /* array, flat index: an address */                                                         \
  X(ADVANCE, "advance", 0) /* address, count of elements */                                                            \
  X(LENGTH, "length", 0)                                                                                               \
  X(DIMENSION, "dimension", 0)         /* the length on axis `integer` */                                              \
  X(TYPE_ID, "type_id", 0)             /* of an object or array that is not null */                                    \
  X(MAKE_DELEGATE, "make_delegate", 0) /* `callee`, bound to the operand */                                            \
  X(DELEGATE_TARGET, "delegate_target", 0)                                                                             \
  X(DELEGATE_METHOD, "delegate_method", 0)                                                                             \
  X(BOX_ARRAY, "box_array", 0) /* until the world is closed */                                                         \
  X(ESTIMATE, "estimate", 0)   /* Estimate `integer` of a delegate's target; until the world is closed */              \
  X(LOOP_FACT, "loop_fact", 0) /* LoopFact `integer` of the function's loops; until the launches are planned */        \
  X(THREAD_VALUE, "thread_value", EFFECT_THREAD | EFFECT_INDEX) /* `integer` is 3 * ThreadValue + axis */              \
  X(LOAD, "load", EFFECT_READS)                                                                                        \
  X(STORE, "store", EFFECT_WRITES)                         /* address, value */                                        \
  X(NEW_OBJECT, "new_object", EFFECT_HEAP | EFFECT_FAULTS) /* a string has its length as operand */                    \
  X(NEW_ARRAY, "new_array", EFFECT_HEAP | EFFECT_FAULTS)                                                               \
  X(STACK_ALLOCATE, "stack_allocate", EFFECT_HEAP | EFFECT_FAULTS)                                                     \
  X(SHARED_ALLOCATE, "shared_allocate", EFFECT_SHARED | EFFECT_FAULTS)                                                 \
  X(BARRIER, "barrier", EFFECT_THREAD | EFFECT_BARRIER | EFFECT_READS | EFFECT_WRITES | EFFECT_FAULTS)                 \
  X(CHECK_NULL, "check_null", EFFECT_FAULTS)                                                                           \
  X(CHECK_INDEX, "check_index", EFFECT_FAULTS)       /* array, index; a null array fails it too */                     \
  X(CHECK_DIVISION, "check_division", EFFECT_FAULTS) /* dividend, divisor */                                           \
  X(CHECK, "check", EFFECT_FAULTS)                   /* a condition, then the values of fault `integer` */             \
  X(CALL, "call", 0)                                                                                                   \
  X(NATIVE, "native", 0) /* the C++ function `text`, with the effects in `integer` */                                  \
  X(PARALLEL_FOR, "parallel_for", EFFECT_LOOP | EFFECT_THREAD | EFFECT_ORDERED) /* two bounds for each of `integer`    \
                                          dimensions, then the leading arguments of `callee` */                        \
  X(UNSUPPORTED, "unsupported", EFFECT_ORDERED) /* diagnostic `integer`, reported if a kernel reaches it */            \
  /* The rest end a block. */                                                                                          \
  X(JUMP, "jump", 0)                                                                                                   \
  X(BRANCH, "branch", 0) /* to the first successor if true */                                                          \
  X(SWITCH, "switch", 0) /* the first successor is the default */                                                      \
  X(RETURN, "return", 0)                                                                                               \
  X(THROW, "throw", EFFECT_FAULTS) /* a message, and the exception until `subject` is known; after the world is        \
                                      closed, the message is `text` or the operand is its place in the output */       \
  X(UNREACHABLE, "unreachable", 0)

#define OPCODE_ENUMERATOR(name, text, effects) OP_##name,
typedef enum { IR_OPCODES(OPCODE_ENUMERATOR) OPCODE_COUNT } Opcode;

typedef enum { THREAD_INDEX, BLOCK_INDEX, BLOCK_SIZE, GRID_SIZE } ThreadValue;

/* Allocated bytes are negative where only a run can tell. */
typedef enum { ESTIMATE_ALLOCATED_BYTES, ESTIMATE_HAS_LOOP, ESTIMATE_MAY_WAIT } Estimate;

typedef enum { LOOP_FACT_SHARING, LOOP_FACT_FREES_HEAP } LoopFact;

/* Also the kernel library's Sharing enum. */
typedef enum { LOOP_SHARING_NONE, LOOP_SHARING_JOINED, LOOP_SHARING_GRID } LoopSharing;

#endif
