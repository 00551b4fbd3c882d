/* program.h: all that one flavor's satellite is made from. */
#ifndef HYBRIDIZER_PROGRAM_H
#define HYBRIDIZER_PROGRAM_H

#include "ir/pass.h"
#include "ir/target.h"
#include "support/options.h"

#include <hybridizer/manifest.h>

typedef struct {
  Field *field;
  int access; /* HybAccess */
} StaticUse;

typedef struct {
  const char *root; /* the name of a parameter or static */
  const Field *field;
  Type *element;
  const Position *position;
} HostWrite;

typedef LIST(HostWrite) HostWrites;

/* An argument is given by its number, and the emitter finds its offset. */
typedef struct {
  HybSizeStep step;
  int part_offset; /* of the length that is meant, within an array */
} SizeStep;

typedef LIST(SizeStep) SizeSteps;

/* What went into a kernel: see world/sources.h. An item may be listed twice. */
typedef struct {
  MethodList methods, virtual_methods;
  TypeList types, interfaces;
  FunctionList host_targets;
} Sources;

typedef struct {
  HybArrayAccess access;
  const Position *position;
} ArrayAccess;

typedef LIST(FieldList) FieldPaths;

/* Whether the program launches a lambda that the build has found. */
typedef enum {
  DOUBT_NONE,
  DOUBT_PASSED_ON, /* another method has the launch, and may also run delegates itself */
  DOUBT_POOLED,    /* it may only share a kind of collection with one that is launched */
} Doubt;

/* CUDA gives a kernel 4 KiB of parameters, and the launch's own state takes some. */
enum { MOST_ARGUMENT_BYTES = 3584 };

typedef struct EntryPoint {
  Method *method;
  bool has_result; /* see world/wrappers.h */
  /* See world/inline_kernels.h. */
  const char *inline_kind; /* For or Run; null for a method that is marked */
  Type *delegate;
  const Method *named_after;
  const Position *made_at; /* of the delegate, for a method that has no source */
  FieldPaths paths;        /* for each parameter, the fields that lead to it from the delegate's target */
  bool is_cancellable;     /* it is launched with a token: see world/stops.h */
  Doubt doubt;
  Sources sources;
  Function *function;
  HybMode mode;
  bool runs_own_blocks; /* `function` is called once, and runs the threads of all blocks in gangs */
  int needs;            /* HybNeeds */
  int *access;          /* HybAccess, for each parameter */
  LIST(StaticUse) statics;
  HostWrites writes, polls;
  HostWrites loop_writes; /* see world/run_ahead.h */
  LIST(HybFormula) formulas;
  FieldList formula_fields; /* a HYB_FORMULA_FIELD has its number here, and the emitter finds its offset */
  LIST(ArrayAccess) array_accesses;
  const char *uses;       /* as in HybEntryPoint */
  const char *host_locks; /* the start of that: see world/locks.h */
  int traits;             /* HybTraits */
  SizeSteps shared_steps, loop_steps;
  int loop_width;
  bool has_local_heap;           /* see world/local_heaps.h */
  const Position *join_position; /* of the first loop that needs HYB_NEEDS_JOINS */
  /* See world/block_kernels.h. */
  const Position *block_use; /* what makes it a block kernel */
  int block_variant;         /* its number among the entry points, or 0 */
  bool is_block_variant;
  const char *refusal;
  const Position *refusal_position;
} EntryPoint;

typedef LIST(EntryPoint *) EntryPointList;

typedef struct {
  const Instruction *call;
  const Function *caller;
} ForeignCall;

typedef struct {
  Function *function;
  Type *type;       /* of the delegate that it was put in */
  bool is_optional; /* only host code makes it, perhaps never for a kernel */
} DelegateTarget;

/* One that was imported as if no exception came to it. */
typedef struct {
  Function *function;
  int number;
} IdleClause;

struct Program {
  Universe *universe;
  Arena *arena;
  Assembly *assembly; /* the satellite is named after it */
  Target target;
  KernelOptions options;
  PassTable passes;
  struct HostCode *host; /* see world/host_code.h */
  int missing_dotnet;    /* the major version that the framework only stands in for, or 0 */
  /* Imports and optimises a function. The importer needs it to learn which calls are constants. */
  void (*prepare)(Function *function);
  int preparation_depth, prepared_count;
  int users_round; /* counts the calls of function_find_users */

  struct HandlerNeeds *handler_needs; /* see ir/exceptions.h */
  LIST(IdleClause) idle_clauses;
  TypeList listed_types;     /* of the exceptions that may come to a handler without an object */
  bool are_handlers_lowered; /* see world/unwinding.h */

  Map functions;
  FunctionList all_functions; /* with the copies that passes have made */
  EntryPointList entry_points;
  MethodList primitive_calls;      /* what host code reaches in HybPrimitives */
  FunctionList reached;            /* callees first */
  LIST(ForeignCall) foreign_calls; /* see analysis/foreign_calls.h */
  bool sees_list_capacity;         /* the user's code calls a method of types/list_capacity.h */
  bool is_vectorised;              /* in part, at least */
  bool has_compact_faults;         /* see hybridizer/cuda/thread.h */
  LIST(DelegateTarget) delegate_targets;
  Map target_sources;  /* from a target that the host may pass to its Sources */
  TypeList host_types; /* of the values that may cross to or from the host */
  Map host_classes;    /* belongs to analysis/host_classes.h */
  FieldList statics;
  Map host_statics;                /* belongs to ir/host_statics.h */
  Map processor_tests;             /* belongs to passes/processor_tests.c */
  Map reported;                    /* the pairs of position and diagnostic */
  Map used_fields, written_fields; /* sets, keyed by the pair (field, null) */
  Map escaping_classes;            /* the set of those whose objects kernels may leave to the host */
  Map privately_hashed;            /* the set of tables that may hold hash codes which only kernels know */
  Map origin_fields;               /* from a class to its hidden field: see world/origins.h */
};

Function *program_new_function(Program *program, const char *name, Type *result);
/* These declare the function; `prepare` gives it a body. */
Function *program_function(Program *program, Method *method);
Function *program_original(Program *program, Method *method);
Function *program_spelling(Program *program, Method *declared);
Function *program_text_call(Program *program, Method *deferred, Method *original, bool names_current_culture);
Function *program_virtual_call(Program *program, Method *declared);
Function *program_delegate_call(Program *program, Type *delegate);
/* These stand for the function pointers with one signature, and call one. */
Type *program_pointer_kind(Program *program, const Signature *signature);
Function *program_pointer_call(Program *program, const Signature *signature);
Function *program_type_test(Program *program, Type *object, Type *wanted);
/* Those that an object of this static type most likely has: its own, or for a collection an array's and List. */
TypeList program_usual_classes(Program *program, Type *object);
bool program_is_usual(Program *program, const Type *class, Type *object);
Function *program_is_unusual(Program *program, Type *object);
Function *program_type_of(Program *program, Type *object);
Function *program_method_of(Program *program, Type *delegate);
Function *program_clone(Program *program, Type *object);
Function *program_suppress_finalizer(Program *program);
Function *program_default_comparer_id(Program *program);
/* For an item, only the user's ISpanFormattable types are formatted; the others give null. */
#define FORMAT_ITEM "System.ISpanFormattable"
Function *program_format(Program *program, const char *subject);
/* ISpanFormattable.TryFormat, for the user's types that the host cannot format. */
Function *program_try_format(Program *program);
/* `kind` is FUNCTION_CAN_HOLD or FUNCTION_CAN_COPY. */
Function *program_array_test(Program *program, FunctionKind kind, Type *array);
Function *program_box(Program *program, Type *reference);
Function *program_invoke_all(Program *program, Type *delegate);
/* A static method of the kernel library, with at most one type argument. */
Function *program_helper(Program *program, const char *type, const char *name, Type *argument);
/* The one that does an OP_BOX_ARRAY. */
Function *program_array_boxer(Program *program, Type *array);
/* What a virtual call runs on exactly this type; null if there is nothing. */
Method *program_override(Program *program, Type *type, Method *declared);

/* Whether a call through a delegate or function pointer passes its first argument on to this target. */
bool target_takes_object(const Function *target, const Function *invoke);
/* The lambdas that capture nothing share an object without fields, which we leave out. */
bool method_drops_this(const Method *method);
bool program_uses_field(const Program *program, const Field *field);

/* Type.Method, or for an inline kernel Type.Method.For, after the method that its lambda is written in. */
const char *entry_point_name(const EntryPoint *entry);

bool program_is_tuned(const Program *program);

#endif
