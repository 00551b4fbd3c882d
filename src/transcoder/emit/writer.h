/* writer.h: what the files that write one function share.
 * values.c chooses which values get a variable; structure.c rebuilds statements from the graph, with text from
 * expressions.c; scopes.c gives each variable its declaration; function.c prints. */
#ifndef HYBRIDIZER_WRITER_H
#define HYBRIDIZER_WRITER_H

#include "emit/pretty.h"
#include "emit/unit.h"
#include "ir/value_names.h"

/* The precedence of an expression's outermost operator, from the tightest. */
typedef enum {
  LEVEL_POSTFIX,
  LEVEL_UNARY,
  LEVEL_PRODUCT,
  LEVEL_SUM,
  LEVEL_BITS,
  LEVEL_COMPARISON,
  LEVEL_AND,
  LEVEL_OR,
  LEVEL_ANY
} Level;

typedef struct {
  const char *text; /* with the marks of pretty.h */
  Level level;
  const char *left, *symbol, *right; /* of an operator that has a compound assignment */
} Expression;

typedef struct Statement Statement;
typedef struct Sequence Sequence;

typedef struct {
  const char *name;
  Type *type;
  bool is_declared; /* as a parameter or at the top of the function */
  /* The innermost sequence around all its uses, and the first and last statements there that have one. */
  Sequence *scope;
  Statement *first, *last;
} Variable;

typedef LIST(Variable *) VariableList;

struct Sequence {
  LIST(Statement *) statements;
  int room_in_front; /* of its items */
  Sequence *outer;
  Statement *owner;
  int depth;
};

typedef enum {
  STATEMENT_PLAIN,
  STATEMENT_ASSIGN,
  STATEMENT_EXIT, /* return, a fault or goto */
  STATEMENT_BREAK,
  STATEMENT_LABEL,
  STATEMENT_IF,
  STATEMENT_LOOP,
  STATEMENT_SWITCH,
  STATEMENT_CASE,
} StatementKind;

struct Statement {
  StatementKind kind;
  int index;            /* in its sequence */
  const char *text;     /* the whole of it, or the condition */
  const char *opposite; /* of the condition */
  const Position *position;
  Variable *target;
  Expression value; /* that is assigned to the target */
  VariableList uses;
  VariableList declarations; /* that come before it */
  bool declares_target, has_continue, is_unrolled;
  int unroll_count; /* 0 to unroll it fully */
  int number;       /* in the order of the function's text, from 1 */
  bool is_bypassed; /* a goto ahead of it leads to a label after it, in its sequence */
  Block *block;     /* of a label or a goto */
  Sequence body, otherwise;
};

typedef struct {
  Variable *variable; /* null if it is written where it is used */
  bool is_inlined;
  Instruction *evaluated_at; /* null if at several places */
  int depth;
  int writes_before, effects_before; /* in its block */
} Value;

typedef struct {
  Unit *unit;
  Arena *arena; /* ends with the function: what the unit keeps must be in its own */
  Function *function;
  Map scope, lambda_parameters;
  Value *values; /* by instruction id */
  VariableList variables;
  const char **labels; /* by block; null unless a goto leads there */
  Text storage;        /* declarations for the top of the function */
  VariableList uses;   /* by the statement being written */
} Writer;

/* values.c */
void values_place(Writer *writer);
Variable *values_new_variable(Writer *writer, Type *type, const char *name);

/* expressions.c */
Expression expression_of_use(Writer *writer, Instruction *value);
/* What computes the value, even if it has a variable; also for instructions without a value. */
Expression expression_of_definition(Writer *writer, Instruction *instruction);
/* The same two where C++ converts the result to the value's type anyway, so that a cast may be left out. */
Expression expression_of_assigned(Writer *writer, Instruction *value);
Expression expression_of_assigned_definition(Writer *writer, Instruction *value);
const char *expression_of_condition(Writer *writer, Instruction *condition, Level level);
const char *expression_of_opposite(Writer *writer, Instruction *condition);
/* `place = value`, or `place += operand` and its like. */
const char *expression_of_assignment(Writer *writer, const char *place, Expression value);

/* structure.c */
Sequence structure_function(Writer *writer);
bool statement_uses(const Statement *statement, const Variable *wanted);

/* scopes.c: declares each variable as late and as far in as it can be, and drops the labels that nothing goes to. */
void scopes_declare(Writer *writer, Sequence *body);

#endif
