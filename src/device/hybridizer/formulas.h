/* formulas.h: the part of the manifest that says where a kernel reads and writes its array and span parameters.
 * The build writes down each offset, and the conditions on the way to it, as a formula over the arguments, the shape
 * and the counters of loops. A launch puts in its numbers, and so learns which bytes it need not copy. */
#ifndef HYBRIDIZER_MANIFEST_FORMULAS_H
#define HYBRIDIZER_MANIFEST_FORMULAS_H

#include <stdint.h>

/* A formula has the value that mathematics gives it. It is unknown if that may not fit its type, or if an operand is.
 */
typedef enum {
  HYB_FORMULA_UNKNOWN,  /* formula 0, and no other */
  HYB_FORMULA_CONSTANT, /* `left` */
  HYB_FORMULA_ARGUMENT, /* the integer at byte `right` of parameter `left` */
  HYB_FORMULA_COUNT,    /* of the resident array that is parameter `left` */
  HYB_FORMULA_FIELD,    /* the integer, which the kernel never assigns, at byte `right` of the object that is parameter
                           `left`, or with -1 of the statics */
  HYB_FORMULA_THREAD,   /* threadIdx, blockIdx, blockDim or gridDim, for `left` from 0 to 3, on axis `right` */
  /* The operands of the rest are earlier formulas. */
  HYB_FORMULA_ADD,
  HYB_FORMULA_SUBTRACT,
  HYB_FORMULA_MULTIPLY,
  HYB_FORMULA_DIVIDE,
  HYB_FORMULA_MINIMUM,
  HYB_FORMULA_MAXIMUM,
  HYB_FORMULA_DIFFERS, /* a condition: that the two are not equal */
  /* The iterations that a loop has behind it. Its test is expected to start as `left`, and to fall by `right`. */
  HYB_FORMULA_COUNTER,
  /* Follows each counter `right`, which is unknown unless its loop's test `left` does fail when expected. */
  HYB_FORMULA_TEST,
  HYB_FORMULA_WHILE, /* the condition `left`, which is unknown unless it has also held for all less of counter `right`
                      */
} HybFormulaOperation;

typedef struct {
  int16_t operation; /* HybFormulaOperation */
  int16_t bits;      /* of its type; negative if that is signed */
  int32_t left, right;
} HybFormula;

#define HYB_MOST_FORMULAS 400
#define HYB_MOST_ACCESSES 96
#define HYB_MOST_CONDITIONS 12

typedef enum {
  /* These may happen where all conditions hold. A read of what the same thread has stored is left out. */
  HYB_MAY_READ,
  HYB_MAY_WRITE,
  /* Unless the kernel faults, it does happen for all values of the counters and indices for which they hold. */
  HYB_MUST_WRITE,
} HybAccessKind;

typedef struct {
  int32_t kind;      /* HybAccessKind */
  int32_t parameter; /* which has HYB_ACCESS_LISTED */
  int32_t place;     /* where the address of the array or span lies in it */
  int32_t offset;    /* a formula: the bytes from that address on, with `displacement` */
  int32_t displacement;
  int32_t size;
  int32_t order; /* a write that must happen is complete before any read of a higher order starts */
  int32_t condition_count;
  int16_t conditions[HYB_MOST_CONDITIONS]; /* formulas, each of which holds where it is at least 0 */
} HybArrayAccess;

typedef struct {
  int32_t formula_count;
  const HybFormula *formulas;
  int32_t count;
  const HybArrayAccess *items;
} HybArrayAccesses;

#endif
