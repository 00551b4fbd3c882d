/* fault.h: the record that the first faulting thread of a launch leaves for the host. */
#ifndef HYBRIDIZER_FAULT_H
#define HYBRIDIZER_FAULT_H

#include <stdint.h>

/* The comments give the .NET exception and the meaning of HybFault.values. */
typedef enum {
  HYB_FAULT_NONE,
  HYB_FAULT_INDEX,         /* IndexOutOfRangeException: index, length and dimension */
  HYB_FAULT_NULL,          /* NullReferenceException */
  HYB_FAULT_DIVIDE,        /* DivideByZeroException */
  HYB_FAULT_OVERFLOW,      /* OverflowException */
  HYB_FAULT_CAST,          /* InvalidCastException: the object's type, the type wanted */
  HYB_FAULT_ARRAY_TYPE,    /* ArrayTypeMismatchException */
  HYB_FAULT_SLICE,         /* ArgumentOutOfRangeException: its start or end, length and dimension */
  HYB_FAULT_THROW,         /* an index into HybManifest.exceptions; then 0, or 1 + the offset of its message in the
                              output, or minus the address of the exception */
  HYB_FAULT_SHARED_MEMORY, /* InvalidOperationException: bytes needed so far, bytes given */
  HYB_FAULT_HEAP,          /* OutOfMemoryException: bytes asked for */
  HYB_FAULT_STACK,         /* InsufficientExecutionStackException */
  HYB_FAULT_UNKNOWN_TYPE,  /* NotSupportedException: the id of an object that a virtual call or type test does not know
                            */
  HYB_FAULT_NEEDS_BLOCKS,  /* NotSupportedException: code that needs blocks mode was chosen in another */
  HYB_FAULT_GRID_SYNC,     /* InvalidOperationException: a grid barrier in a launch that does not allow one */
  HYB_FAULT_HAZARD,        /* InvalidOperationException: on the CPU, a race or a wait that cannot end. The address of
                              its whole description, which lasts until the host thread's next launch */
  HYB_FAULT_TRAP,          /* InvalidOperationException: on the CPU, 0 for __trap and 1 for the use of a surface */
  HYB_FAULT_STATIC_CONSTRUCTOR, /* a class whose static constructor has not run, and its HybConstructorState */
  HYB_FAULT_POLLING,            /* NotSupportedException: a loop polls its copy of the host's data */
  HYB_FAULT_STOPPED,            /* OperationCanceledException: the host has asked for it: see HybSignals */
} HybFaultKind;

/* A length may have 1 + the number of its dimension in the bits from this one on. */
enum { HYB_FAULT_DIMENSION_SHIFT = 56 };

typedef struct {
  int32_t kind;     /* HybFaultKind */
  int32_t position; /* an index into HybManifest.positions */
  int32_t block[3];
  int32_t thread[3];
  int64_t values[2];
} HybFault;

static inline const char *hyb_hazard_text(const HybFault *fault) {
  return (const char *)(intptr_t)fault->values[0];
}

#endif
