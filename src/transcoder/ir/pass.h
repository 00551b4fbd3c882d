/* pass.h: a row of the table in pass_table.c, which passes/pipeline.c runs. */
#ifndef HYBRIDIZER_PASS_H
#define HYBRIDIZER_PASS_H

#include "ir/ir.h"

typedef enum {
  /* These take one method, when a kernel or another method first needs it. */
  STAGE_IMPORT,
  STAGE_SIMPLIFY, /* repeated until nothing changes, and again whenever a later pass has changed a function */
  STAGE_FINISH,
  /* These take the whole program. A stage that reports an error is the last. */
  STAGE_WORLD,  /* what the kernels reach, and how each is launched */
  STAGE_LOOPS,  /* instrumenting and tuning */
  STAGE_TARGET, /* fitting the code to the target and its compiler */
} Stage;

/* It has one of the three functions. */
typedef struct {
  Stage stage;
  const char *name;
  bool (*simplify)(Function *function);    /* returns whether it changed anything */
  void (*on_function)(Function *function); /* in a stage of the program, on each function that is reached */
  void (*on_program)(Program *program);
  bool only_reads; /* it changes no function, which --verify-ir checks */
} Pass;

typedef struct {
  const Pass *items;
  int count;
} PassTable;

#endif
