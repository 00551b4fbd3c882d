/* vectoriser.h: what the files of this folder share.
 * prepare.c makes a copy of each function that suits gangs, obstacles.c and profit.c look for reasons to leave it
 * alone, strides.c finds the values that need no vector, and lowering.h has the rest. */
#ifndef HYBRIDIZER_VECTORISER_H
#define HYBRIDIZER_VECTORISER_H

#include "analysis/uniformity.h"
#include "ir/program.h"
#include "loops/tree.h"

#include <limits.h>

typedef struct {
  Arena *arena;
  UniformityAnalysis analysis; /* across a gang */
  Map prepared, originals, variants, costs;
  bool has_threads; /* the lanes are threads of a block, so a fault has to name the right one */
} Vectoriser;

/* prepare.c. The copy calls copies, and holds no parallel loop but a distributed one. */
Function *prepare_for_gangs(Vectoriser *vectoriser, Function *function);
Function *prepare_original(const Vectoriser *vectoriser, Function *function);
/* Whether it is AtomicExpr.apply, whose loop retries but never waits. */
bool prepare_is_atomic_update(const Function *function);
/* Whether the lanes call it one by one. */
bool prepare_stays_scalar(const Function *function);

/* fields.c. Makes values of the struct locals whose fields are written; true if it changed anything. */
bool fields_promote(Function *function);

/* obstacles.c */
typedef struct {
  const char *reason; /* follows "it"; null if there is none */
  const Position *position;
  const Function *method; /* that is called there, if the reason lies in it */
} Obstacle;

bool obstacles_is_seed(const Instruction *instruction);
Obstacle obstacles_find(Vectoriser *vectoriser, const Uniformity *uniformity);
/* Of a kernel with thread indices, as far as they concern whole blocks. */
Obstacle obstacles_find_in_block(Function *kernel);

/* strides.c. A value with a stride is kept as that of the first lane; each lane has `stride` more than the one before,
 * which for an address is in bytes. A uniform value has stride 0. */
enum { STRIDE_VARIES = INT_MIN };
/* By id. */
int *strides_find(const Uniformity *uniformity, const int *parameters);
int strides_of_operand(const Uniformity *uniformity, const int *strides, const Instruction *user, int index);
/* The 4-byte index that the count of an ADVANCE was widened from, or null. */
const Instruction *strides_narrow_count(const Uniformity *uniformity, const Instruction *advance);
/* Whether a local is kept word by word for all lanes; the addresses in it are then those of one imagined copy. */
bool strides_is_interleaved(const Uniformity *uniformity, const Instruction *root);

/* usual_strides.c. Whether a load or store of a uniform array's element has consecutive indices in most gangs. */
bool usual_strides_are_consecutive(const Uniformity *uniformity, const int *strides, const Instruction *access);

/* accesses.c. The loop in which the gang can keep a window for an access with FLAG_ALONG_ROW, or null. */
const Loop *accesses_row_loop(const Uniformity *uniformity, const LoopTree *tree, const Instruction *access);

/* profit.c. Whether a gang would run the body of a loop clearly faster than scalar code. */
bool profit_is_likely(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides);

/* narrow.c. Whether the body of a loop is better left to the C++ compiler. */
bool narrow_is_stream(const Uniformity *uniformity, const int *parameter_strides);

/* survivors.c. By id in a loop's body or a kernel: the instructions whose faults, and the branches whose ways to a
 * fault, the other lanes have to outlive. Null if there are none. */
bool *survivors_find(const Uniformity *uniformity);

/* variants.c. The function for a gang. After the parameters of the scalar one it takes a mask, which is never empty.
 * If it `survives`, it returns after any fault, and the thread tells which lanes have failed. */
Function *variant_of_function(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides,
                              bool survives);
/* Likewise for the body of a loop, with the result of survivors_find. */
Function *variant_of_body(Vectoriser *vectoriser, const Uniformity *uniformity, const int *parameter_strides,
                          const bool *survived);
/* Likewise for a kernel. If it is split, `state` is set to the type of its state. */
Function *variant_of_kernel(Vectoriser *vectoriser, const Uniformity *uniformity, Type **state);

#endif
