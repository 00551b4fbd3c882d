/* lowering.h: writing the function for a gang. control.c turns branches into masks, operations.c and accesses.c write
 * each instruction, and values.c finds their operands. What goes from one block to another goes through a slot, and the
 * ordinary passes make SSA of that again; barriers.c then splits a kernel. */
#ifndef HYBRIDIZER_LOWERING_H
#define HYBRIDIZER_LOWERING_H

#include "ir/builder.h"
#include "vectorise/vectoriser.h"

typedef struct Control Control;

typedef struct {
  Vectoriser *vectoriser;
  Arena *arena;
  const Uniformity *uniformity;
  const int *strides;
  LoopTree tree;
  bool is_kernel;
  Instruction *state;   /* of a kernel that will be split: the parameter that points to its TYPE_GANG_STATE */
  bool survives_all;    /* the gang outlives every fault, */
  const bool *survived; /* or these: see survivors_find */
  Control *control;

  Builder builder;
  const Block *block;        /* of the source, being written */
  Instruction *mask;         /* the lanes that run it */
  Instruction *lane;         /* instead, on the way to a fault: the one lane that goes on */
  bool survives;             /* the gang outlives a fault of the instruction being written */
  Instruction **values;      /* these are by id in the source */
  Instruction **value_slots; /* slots that take a value to other blocks */
  Instruction **exit_slots;  /* slots with each lane's last value in a loop */
  Instruction **storage;     /* of locals */
  Map variables;
} Lowering;

/* values.c */
/* The type in which a value with this stride is kept. */
Type *lowering_type(Type *type, int stride);
/* An intrinsic at the end of the current block. */
Instruction *lowering_add(Lowering *lowering, IntrinsicId id, Type *type, Instruction *const *operands);
/* The gang's form of a binary operation. */
Instruction *lowering_binary(Lowering *lowering, Type *type, Opcode op, Instruction *first, Instruction *second);
Instruction *lowering_without(Lowering *lowering, Instruction *mask, Instruction *others);
Instruction *lowering_select(Lowering *lowering, Instruction *mask, Instruction *if_true, Instruction *if_false);
int lowering_stride(const Lowering *lowering, const Instruction *user, int index);
/* A source value in the current block, as it is kept. */
Instruction *lowering_value(Lowering *lowering, const Instruction *value);
/* An operand as it is kept, or on the way to a fault as the lane has it. */
Instruction *lowering_operand(Lowering *lowering, const Instruction *user, int index);
/* As a vector, if it is not uniform. */
Instruction *lowering_mixed(Lowering *lowering, const Instruction *user, int index);
Instruction *lowering_vector(Lowering *lowering, const Instruction *user, int index);
void lowering_define(Lowering *lowering, const Instruction *source, Instruction *value);
/* A slot that gives its name to the values in it. */
Instruction *lowering_variable(Lowering *lowering, const char *name, Type *type);

/* control.c. Writes all blocks; the builder is at the end of the first, and the mask is the parameter. */
void control_write(Lowering *lowering);
/* After an instruction that the gang survives: goes on without the lanes that have failed in it. */
void control_drop_failed(Lowering *lowering);
/* Likewise for a check. Goes on in a block that runs only if `suspicion` holds, and returns the one after it. */
Block *control_open_failure(Lowering *lowering, Instruction *suspicion);
void control_close_failure(Lowering *lowering, Block *rest);

/* operations.c; null for what has no value. */
Instruction *lowering_instruction(Lowering *lowering, const Instruction *source);
Instruction *lowering_scalar(Lowering *lowering, const Instruction *source);
Instruction *lowering_each_lane(Lowering *lowering, const Instruction *source);

/* accesses.c */
/* Declares the storage of a local that varies. */
void lowering_reserve(Lowering *lowering, const Instruction *local);
void lowering_slot(Lowering *lowering, const Instruction *slot);
Instruction *lowering_allocation(Lowering *lowering, const Instruction *source);
Instruction *lowering_address(Lowering *lowering, const Instruction *source);
Instruction *lowering_access(Lowering *lowering, const Instruction *source);

/* barriers.c */
/* Whether the block is the header of a loop in which the gang should let others catch up. */
bool barriers_wants_pauses(const Lowering *lowering, const Block *header);
void barriers_pause(Lowering *lowering);
/* `state` is as in Lowering. */
Field *barriers_add_field(const Instruction *state, Type *type, const char *name);
/* Adds the parameter `resume`, and makes the function return the number of the barrier that it has reached. */
void barriers_split(Function *kernel, Instruction *state);

#endif
