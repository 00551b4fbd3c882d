/* region.h: code that runs many times, and the values that stay the same while it does. A region is a whole function
 * as one call or parallel loop runs it, or one loop of such a function. */
#ifndef HYBRIDIZER_REGION_H
#define HYBRIDIZER_REGION_H

#include "analysis/residents.h"
#include "ir/program.h"

typedef struct {
  Arena *arena;
  EntryPoint *entry;
  Instruction *call;  /* in the kernel: a parallel loop, or the call of a block kernel's body */
  Function *function; /* a private copy of the callee */
  Block *header;      /* of the loop, or null for the whole function */
  Map arguments;      /* what the kernel passes for each parameter; an index has none */
  /* What the function may write, where nothing else runs beside it. */
  bool may_write_any_field;
  Map written_fields;
  Map invariants;
  Map root_bits;
} Region;

typedef enum { SOURCE_UNKNOWN, SOURCE_STATIC, SOURCE_ARGUMENT } Source;

/* Must follow each change to the function. */
void region_refresh(Region *region);
bool region_has_block(const Region *region, const Block *block);
/* The kernel's value for a parameter of the function; any other value as it is. */
Instruction *region_resolve(const Region *region, Instruction *value);
/* 0 or 1 for an index of the parallel loop, else -1. */
int region_axis(const Region *region, const Instruction *value);
/* It was computed before the region began. */
bool region_precedes(const Region *region, const Instruction *value);
/* It is the same all through the region, and can be computed ahead of it once the objects on the way are not null. */
bool region_is_invariant(Region *region, Instruction *value);
/* Where an object, array or pointer comes from, if it is the host's and no kernel can have replaced it. */
Source region_source(const Region *region, Instruction *value);
/* A load of a field that nothing writes while the region runs. */
bool region_is_steady_load(const Region *region, Instruction *load);
/* For messages and parameters: the C# name of the variable or field that a value comes from. */
const char *region_name(const Region *region, Instruction *value);
/* A new parameter of the function, for a value of the kernel. */
Instruction *region_pass(Region *region, Instruction *argument, const char *name);

/* The field of an object, or the static, that an address lies in; else null. */
Instruction *address_field(Instruction *address);
/* It leads to a thread's own memory, to shared memory or to a literal. */
bool address_is_private(Instruction *address);
/* It must stay behind its test: until then, the object may lack the fields of the class that it is cast to. */
bool instruction_is_downcast(const Instruction *value);
/* Control never comes back from it. */
bool block_faults(const Block *block);

#endif
