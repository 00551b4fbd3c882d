/* evaluation.h: what the files of the partial evaluator share. partial_evaluation.c describes the pass. */
#ifndef HYBRIDIZER_EVALUATION_H
#define HYBRIDIZER_EVALUATION_H

#include "analysis/liveness.h"
#include "ir/builder.h"

typedef enum {
  VALUE_RESIDUAL, /* the new code computes it */
  VALUE_OBJECT,   /* a reference to a virtual object, or the address of a virtual slot */
  VALUE_ADDRESS,  /* of field number `index` in what its one part leads to */
  VALUE_DELEGATE, /* its one part is the target */
  VALUE_RECORD,   /* a struct, or the contents of an object, with a part for each field */
} ValueKind;

typedef struct Value Value;
typedef LIST(Value *) ValueList;

/* Only merges.c changes a value once it is made. */
struct Value {
  ValueKind kind;
  Type *type;
  Instruction *residual;
  Function *callee; /* of a delegate */
  int index;        /* of an object: its number in the path */
  ValueList parts;
};

/* An allocation, slot or call, as one chain of calls comes to it. What rounds learn about it lasts. */
typedef struct {
  const Instruction *instruction;
  bool is_kept;     /* the object or slot is real, or the call stays one */
  int round;        /* the last in which the call was inlined; the rest is about that round */
  int useful_round; /* the last in which that gave it a virtual object to work on */
  int cost;         /* of a call in the function itself: the instructions that were evaluated inside it */
} Site;

/* The function itself, or an inlined call. All paths share it, since each defines a value before it uses it. */
typedef struct Frame {
  struct Frame *caller;
  const Instruction *call;
  Site *site;
  const Function *function;
  Liveness *liveness;
  Value **values;           /* by id */
  const Position *position; /* these two are for what has no position of its own */
  const Function *via;
} Frame;

typedef struct {
  Site *site;
  Value *contents;
} VirtualObject;

typedef LIST(VirtualObject) VirtualObjects;

/* What is known of a residual reference. */
typedef struct {
  Type *type;
  bool is_exact, is_not_null, is_empty;
  bool is_unusual; /* see program_usual_classes. Such a path mostly folds away, and so merges with no other */
} Known;

typedef struct KnownLink {
  const Instruction *reference;
  Known known;
  const struct KnownLink *next;
} KnownLink;

typedef struct Merge Merge;

/* An instruction of the new code that must not be there twice. */
typedef struct {
  Site *site;
  Instruction *residual;
} Unique;

/* One attempt at the new code. */
typedef struct {
  Arena *arena;
  Function *residual;
  Instruction *thread_token;
  Map floating; /* from a constant, or a slot and its site, to its copy in the new code */
  Map merges;   /* by place and shape */
  LIST(Merge *) queue;
  LIST(Unique) uniques;
  FunctionList inlined;
  int steps;
  bool is_outdated; /* it has learnt something that it should have known from the start */
  bool saves_allocation;
  bool may_allocate; /* behind a virtual call */
} Round;

typedef struct {
  Arena *lasting;
  Function *source;
  Map sites, frames, livenesses, class_fields;
  Map data_fields, state_fields; /* sets of pairs of a class and a field: see merges.c */
  LIST(Site *) calls;
  int round;
  Round now;
} Evaluator;

/* One way through the code, from a merge to the next. */
typedef struct {
  Evaluator *evaluator;
  Builder builder;
  Frame *frame;
  const Instruction *next; /* null once it has ended */
  VirtualObjects objects;
  const KnownLink *known;
  bool must_merge; /* it has gone past a place where others join it */
} Path;

/* evaluator.c */
/* A step is about one instruction evaluated. A round that takes more is left unfinished. */
enum { EVALUATOR_MOST_STEPS = 30000 };
void evaluator_run(Path *path);
Site *evaluator_site(Evaluator *evaluator, const Frame *frame, const Instruction *instruction);
void evaluator_keep(Evaluator *evaluator, Site *site);
Value *path_value(Path *path, const Instruction *source);
void path_define(Path *path, const Instruction *source, Value *value);
/* Writes a draft of the new code, which is `source` or stands for it, and defines `source`. */
void path_emit(Path *path, const Instruction *source, Instruction *draft);
/* A copy of `source` for path_emit. Its operands escape. */
Instruction *path_draft(Path *path, const Instruction *source);
/* Splits the path. It goes on where the condition is false; the result, where it is true, is the caller's to run. */
Path path_split(Path *path, Instruction *condition);
/* Goes on at `next`, which other paths may come to as well. `is_decided` if it brings a constant that they may not. */
void path_join(Path *path, const Instruction *next, bool is_decided);

/* evaluate_calls.c */
Frame *evaluator_frame(Evaluator *evaluator, Frame *caller, const Instruction *call, const Function *function);
void evaluate_call(Path *path, const Instruction *source);
void evaluate_return(Path *path, const Instruction *exit);
/* To one that would be on the heap, not to a slot. */
bool path_leads_to_object(const Path *path, const Value *value);
/* Notes that inlining the calls that lead here has paid. */
void path_note_use(const Path *path);
/* And that the new code is worth having. */
void path_note_saving(const Path *path);

/* virtual_objects.c */
/* Whether it is, or is a struct with, a reference to an object, array or delegate. */
bool type_holds_objects(Type *type);
/* Whether it is such a struct or a span. Their slots are virtual, and their fields are kept apart at merges. */
bool type_is_followed(Type *type);
FieldList evaluator_fields(Evaluator *evaluator, Type *type);
ValueList path_new_list(Path *path, int count);
Value *value_new(Path *path, ValueKind kind, Type *type, Value *part);
Value *value_of_residual(Path *path, Instruction *residual);
/* Whether it leads to a virtual object or slot, or to a known delegate. */
bool value_is_virtual(const Value *value);
Value *value_as_record(Path *path, Value *whole);
Value *value_part(Path *path, Value *whole, int index);
/* Gives it to the new code. The virtual objects that it leads to escape, and are real in the next round. */
Instruction *value_materialise(Path *path, const Value *value, Type *type);
Value *path_new_object(Path *path, Site *site);
/* Null if it is no field of that object or struct. */
Value *path_field_address(Path *path, Value *base, const Field *field);
Value *path_load(Path *path, const Value *address);
void path_store(Path *path, const Value *address, Value *value);

/* known_references.c */
Known path_known(const Path *path, const Value *value);
void path_learn(Path *path, Instruction *reference, Known known);
void path_learn_not_null(Path *path, Instruction *reference);
/* Has a path come to the call again for each of the object's usual classes. One more takes all others, and folds away
 * if the closed world has none. False if there is nothing to assume. */
bool path_assume_class(Path *path, const Instruction *call, const Value *object);
Known known_meet(Known first, Known second, Type *declared);
/* The constant that a check, a comparison or a question about a type comes to, or null. */
Instruction *path_answer(Path *path, const Instruction *source);

/* merges.c */
/* Ends the path with a jump to the code for its place and shape. */
void path_merge(Path *path);
/* Writes the code for the merges in the queue, and for those that they lead to, until the steps are used up. */
void merges_run(Evaluator *evaluator);
/* Notes a store of something that may differ each time. */
void merges_note_data(Path *path, const Value *address);

#endif
