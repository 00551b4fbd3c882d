/* stages.h: runs a batch of a loop's iterations stage by stage: loop fission within each batch.
 *
 *   for (k = 0; k < n; k++)        for (k = 0; k + 7 < n; k += 8) {
 *     sum += sqrt(x[k]);             for (u = 0; u < 8; u++) loaded[u] = x[k + u];
 *                                    for (u = 0; u < 8; u++) sum += sqrt(loaded[u]);
 *                                  }
 *                                  for (; k < n; k++) sum += sqrt(x[k]);
 *
 * Each instruction has a stage, no earlier than those of its operands and of the branches that lead to it. A value
 * waits for a later stage in a local array, unless it is index arithmetic, which is done again. The caller chooses the
 * stages, answers for the order of memory accesses, and writes the loops. The loop as written stays, and takes the
 * iterations that are left.
 * Limits: the loop has a trip count and no early exit. A loop inside it belongs to one stage. */
#ifndef HYBRIDIZER_STAGES_H
#define HYBRIDIZER_STAGES_H

#include "ir/control.h"
#include "loops/nest.h"

/* In the order in which they run. */
typedef enum {
  BATCH_FETCH,   /* loads that every iteration makes, and what their addresses take */
  BATCH_COMPUTE, /* whatever nothing holds back; checks too */
  BATCH_COMMIT,  /* what has to wait until no iteration has failed a check */
  BATCH_CARRY,   /* what depends on earlier iterations */
  BATCH_FINISH,  /* stores of that */
  BATCH_STAGE_COUNT
} BatchStage;

/* A branch of the body, and the blocks that are control dependent on it. */
typedef struct {
  Block *block;
  Block *join; /* its immediate post-dominator; the header stands for the end of the iteration */
  BlockList controlled;
} Fork;

typedef struct {
  Nest *nest;
  const Loop *loop;
  InstructionList instructions; /* of one iteration, in order, without the header's phis */
  InstructionList carried;      /* those phis, but for the counter */
  LIST(Fork) forks;
  BatchStage *stages; /* by id */
  Map left_out;       /* the set of checks that a guard ahead of the batches makes, and of stores that follow them */

  /* While the batches are being written. */
  Block *rejoin;
  Instruction *limit;
  Instruction *failed; /* if set, a slot that a check in BATCH_COMPUTE sets in place of a fault */
  /* If set, the first is left out. In its place, the second is set if it is a bool, and else gives its value. */
  Instruction *replaced, *stand_in;
  bool is_in_warp_tile; /* values wait in the warp's shared memory, which all lanes read */
  int tile_bytes;       /* for each iteration */
  Map slots;            /* of the header's phis */
  int size;
  Map copies, arrays;
  Instruction *positions[BATCH_STAGE_COUNT];
} Batch;

/* Starts with all in BATCH_COMPUTE, but for the carried values. It may add empty blocks and refresh the nest. */
bool batch_open(Batch *batch, Nest *nest, Block *header);
BatchStage batch_stage(const Batch *batch, const Instruction *instruction);
/* Returns whether that is later than it was. */
bool batch_delay(Batch *batch, const Instruction *instruction, BatchStage stage);
/* Delays all that depends on what has been delayed. */
void batch_settle(Batch *batch);
/* Moves a load to BATCH_FETCH, if every iteration makes it and its address takes only what can go there too. */
bool batch_fetch(Batch *batch, Instruction *load);
/* Fetches all loads that a value takes. False unless nothing writes them, and the rest is index arithmetic. */
bool batch_fetch_loads_of(Batch *batch, Instruction *value);
/* Whether it may fault in a batch. */
bool batch_has_check(const Batch *batch, const Instruction *instruction);
/* It is index arithmetic, which each stage does for itself. */
bool batch_recomputes(const Instruction *value);
/* Whether the stage has more to do than that. */
bool batch_has_stage(const Batch *batch, BatchStage stage);

/* Returns a builder ahead of the loop, where the slots have the values that the loop starts with. */
Builder batch_detach(Batch *batch);
Instruction *batch_slot(const Batch *batch, const Instruction *phi);
/* Comes ahead of the stages of each kind of batch. */
void batch_begin(Batch *batch, int size);
/* Writes one stage of the iteration in which the counter is `index`. `position` is its place in the batch. */
void batch_write_stage(Batch *batch, Builder *builder, BatchStage stage, Instruction *index, Instruction *position);
/* A value whose loads have been fetched, whether or not the iteration comes to it. */
Instruction *batch_write_value(Batch *batch, Builder *builder, Instruction *value, Instruction *index,
                               Instruction *position);
/* The loop as written goes on from the values in the slots. */
void batch_attach(Batch *batch, Builder *builder);

#endif
