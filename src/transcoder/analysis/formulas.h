/* formulas.h: the integers, conditions and addresses of a kernel, seen through its calls, as the formulas of
 * hybridizer/formulas.h. Equal formulas have equal numbers, and 0 is the unknown one. */
#ifndef HYBRIDIZER_FORMULAS_H
#define HYBRIDIZER_FORMULAS_H

#include "analysis/memory.h"

/* A set of the loops around a place, by their depth. The threads of a block kernel are the outermost, at depth 0. */
typedef uint64_t LoopSet;

typedef struct {
  HybFormula formula;
  LoopSet loops; /* whose counters it depends on */
  int test;      /* of a counter: its HYB_FORMULA_TEST */
} Formula;

typedef struct {
  Arena *arena;
  EntryPoint *entry; /* gets its `formula_fields` */
  const MemoryUse *use;
  LIST(Formula) all;
  Map numbers;
  int fuel; /* below 0, the kernel was too large and nothing that was found holds */
} Formulas;

/* A function, as one chain of calls runs it. */
typedef struct Activation Activation;
struct Activation {
  Formulas *formulas;
  const Function *function;
  Activation *caller;
  const Instruction *call;
  int depth;
  int indices[2]; /* of a parallel loop */
  Map counters;   /* by header, the Symbol of each loop that has one */
  Map symbols;
};

typedef enum {
  SYMBOL_INTEGER,  /* `formula`; or, with that unknown, anything that is not one of the others */
  SYMBOL_ARGUMENT, /* the struct, array or object at byte `place` of `parameter` */
  SYMBOL_ADDRESS,  /* `formula` + `displacement` bytes past the address that lies there */
} SymbolKind;

typedef struct {
  SymbolKind kind;
  int formula, parameter, place, displacement;
} Symbol;

/* All of them hold. */
typedef struct {
  int count;
  int items[HYB_MOST_CONDITIONS];
} Conditions;

Formulas formulas_start(Arena *arena, EntryPoint *entry, const MemoryUse *use);
LoopSet formula_loops(const Formulas *formulas, int formula);
/* The condition that `condition` has held up to this value of the counter. */
int formula_while(Formulas *formulas, int condition, int counter);

Activation activation_of_call(Activation *caller, const Instruction *call);
/* Null unless there is exactly one. */
const Instruction *function_only_return(const Function *function);
/* What the value is where `user` uses it. */
Symbol symbol_of(Activation *activation, const Block *user, const Instruction *value);

bool conditions_have(const Conditions *conditions, int condition);
/* False, with nothing added, if it is unknown or there is no room. */
bool conditions_add(Conditions *conditions, int condition);
/* Adds what holds on the edge. True if that is all there is to it, so that the edge is taken wherever it holds. */
bool conditions_add_edge(Conditions *conditions, Activation *activation, const Block *from, const Block *to);

/* Gives a sequential loop a counter and returns it, if the loop has a test that lets a launch bound it. Else 0. */
int activation_count_loop(Activation *activation, const Block *header, int loop_depth);
/* Gives the body of a parallel loop its indices. Adds their bounds, and returns whether they all are known. */
bool activation_count_indices(Activation *body, int loop_depth, Conditions *bounds);

#endif
