/* formulas.h: the part of the manifest that says where a kernel reads and writes its array and span parameters.
 * The build writes down each offset, and the conditions on the way to it, as a formula over the arguments, the shape
 * and the counters of loops. A launch puts in its numbers, and so learns which bytes it need not copy. */
#ifndef HYBRIDIZER_MANIFEST_FORMULAS_H
#define HYBRIDIZER_MANIFEST_FORMULAS_H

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

#endif
