/* nest.h: a loop nest, and the values that stay the same while it runs. It is a whole function as one call or parallel
 * loop runs it, or one loop of such a function. */
#ifndef HYBRIDIZER_NEST_H
#define HYBRIDIZER_NEST_H

#include "ir/program.h"
#include "ir/residents.h"
#include "loops/tree.h"

typedef struct {
  Arena *arena;
  EntryPoint *entry;
  Instruction *call;  /* in the kernel: a parallel loop, or the call of a block kernel's body */
  Function *function; /* a private copy of the callee */
  Block *header;      /* of the loop, or null for the whole function */
  Map arguments;      /* what the kernel passes for each parameter; an index has none */
  LoopTree tree;
  int most_iterations; /* of the parallel loop, as the guard has seen; 0 for any number */
  bool is_silent;      /* the report on loops leaves it out */
  /* What the function may write, where nothing else runs beside it. */
  bool may_write_any_field;
  Map written_fields;
  Map invariants;
  Map root_bits;
} Nest;

typedef enum { SOURCE_UNKNOWN, SOURCE_STATIC, SOURCE_ARGUMENT } Source;

/* Must follow each change to the function. */
void nest_refresh(Nest *nest);
bool nest_is_for_gpu(const Nest *nest);
bool nest_has_block(const Nest *nest, const Block *block);
/* The loop that `header` names. */
const Loop *nest_loop(const Nest *nest);
/* The kernel's value for a parameter of the function; any other value as it is. */
Instruction *nest_resolve(const Nest *nest, Instruction *value);
/* For an index of the parallel loop, its place in the tree's `axes`; else -1. */
int nest_axis(const Nest *nest, const Instruction *value);
/* It was computed before the nest began. */
bool nest_precedes(const Nest *nest, const Instruction *value);
/* It is the same all through the nest, and can be computed ahead of it once the objects on the way are not null. */
bool nest_is_invariant(Nest *nest, Instruction *value);
/* Where an object, array or pointer comes from, if it is the host's and no kernel can have replaced it. */
Source nest_source(const Nest *nest, Instruction *value);
/* A load of a field that nothing writes while the nest runs. */
bool nest_is_unchanging_load(const Nest *nest, Instruction *load);
/* For messages and parameters: the C# name of the variable or field that a value comes from. */
const char *nest_name(const Nest *nest, Instruction *value);
/* A new parameter of the function, for a value of the kernel. */
Instruction *nest_pass(Nest *nest, Instruction *argument, const char *name);

/* The parameter with the length of all rows of a jagged array, if the guard has looked at them; else null. */
Instruction *nest_row_width(const Nest *nest, Instruction *table);

/* Gives the nest these indices, the innermost first, and its call their bounds, the outermost first. */
void nest_set_axes(Nest *nest, InstructionList bounds, InstructionList indices);

/* The field of an object, or the static, that an address lies in; else null. */
Instruction *address_field(Instruction *address);
/* It leads to a thread's own memory, to shared memory or to a literal. */
bool address_is_private(Instruction *address);
/* It must stay behind its test: until then, the object may lack the fields of the class that it is cast to. */
bool instruction_is_downcast(const Instruction *value);

#endif
