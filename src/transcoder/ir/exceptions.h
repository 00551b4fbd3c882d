/* exceptions.h: how exceptions become ordinary control flow.
 *
 * Where no handler waits, a check or a throw ends its thread. Under a handler it fills in a *record*, the kernel
 * library's Thrown, and jumps to the handler's *landing*:
 *
 *   check_null p    ->   if (p == null) { record = {NULL, position}; goto landing; }
 *   r = call f      ->   r = call f; if (caught r, record) goto landing;
 *
 * OP_CAUGHT lasts until the call is inlined, or until world/unwinding.c gives it a copy of `f` that returns instead of
 * ending the thread. An exception that no handler takes is thrown on from its record, and is then the fault that it
 * would have been. */
#ifndef HYBRIDIZER_EXCEPTIONS_H
#define HYBRIDIZER_EXCEPTIONS_H

#include "ir/builder.h"

/* Beside those of HybFaultKind, as in Thrown. */
typedef enum { THROWN_OBJECT = 254, THROWN_LEFT_LOOP = 256 } ThrownKind;

typedef struct {
  Instruction *record; /* its address */
  Block *block;        /* without phis */
} Landing;

Type *thrown_type(const Universe *universe);
Instruction *build_thrown_field(Builder *builder, Instruction *record, const char *name);
/* All but the kind, and the clauses, which belong to the place and not to the exception. */
void build_thrown_copy(Builder *builder, Instruction *to, Instruction *from);
void build_rethrow(Builder *builder, Instruction *record);
/* The number under which the manifest lists the type and literals of this throw. */
Instruction *build_listed_exception(Builder *builder, const Instruction *throw);

/* A check or throw that is .NET's. Our own faults end the launch whatever waits. */
bool instruction_can_be_caught(const Instruction *instruction);
/* The OP_CAUGHT that follows a call or a parallel loop, or null. */
Instruction *call_catcher(const Instruction *call);
/* The block only fills in a record. */
bool block_raises(const Block *block);
/* Whether the operand of a throw is the exception itself. */
bool throw_takes_object(const Instruction *throw);
/* Of an OP_STRING, in UTF-8. */
const char *literal_text(const Instruction *string);
/* A literal becomes its `text`. Returns what else its message is, or null. */
Instruction *throw_take_message(Instruction *throw);
/* Gives a throw that has only its type a default object of it, if a handler may look at that. */
void throw_supply_object(Instruction *throw);
/* Replaces an OP_RAISE with the stores to its record. */
void raise_expand(Instruction *throw);

/* Sends all that these blocks may throw, and do not catch themselves, to the landing. */
void blocks_protect(BlockList blocks, Landing landing);
/* Removes an OP_CAUGHT, and returns where it led. The caller adds the edges to there. */
Landing catcher_remove(Instruction *catcher);

/* What a method must do for the handlers that may wait above it. Only the closed world tells, so translation starts
 * again whenever it turns out that a method was imported without something that it needs: see world/handlers.h. */
typedef enum {
  NEED_CATCHES = 1 << 0,  /* a catch waits: exceptions have their exact types, and .NET's code wraps them as it would */
  NEED_OBJECTS = 1 << 1,  /* which looks at the exception: throws have objects */
  NEED_MESSAGES = 1 << 2, /* and the program reads messages: .NET's code makes its exceptions in full */
  NEED_SEARCH = 1 << 3,   /* a filter waits, and has to run ahead of the method's handlers */
  NEED_UNLOCKS = 1 << 4,  /* some handler waits, so the thread goes on and must leave its locks */
  NEED_CLAUSE = 1 << 5,   /* and up: one more for each of the method's own clauses, if that has to run */
} HandlerNeed;

/* With a null method: some kernel uses the state of a loop, so a body that the build does not know may be that one. */
enum { NEED_LOOP_STATE };

typedef struct HandlerNeeds {
  Map asked, found; /* sets of a method and a need */
  bool is_outdated;
} HandlerNeeds;

bool method_needs(Program *program, const Method *method, int need);
void method_add_need(Program *program, const Method *method, int need);

#endif
