/* ir.h: typed SSA over a control-flow graph. Two blocks are joined by at most one edge. */
#ifndef HYBRIDIZER_IR_H
#define HYBRIDIZER_IR_H

#include "ir/intrinsics.h"

typedef struct Instruction Instruction;
typedef struct Block Block;
typedef struct Function Function;
typedef struct Program Program;
typedef LIST(Instruction *) InstructionList;
typedef LIST(Block *) BlockList;
typedef LIST(Function *) FunctionList;

typedef enum {
  FLAG_VOLATILE = 1 << 0,
  FLAG_UNALIGNED = 1 << 1,
  FLAG_ON_STACK = 1 << 2,      /* an allocation that does not outlive its function or its next execution */
  FLAG_DISTRIBUTED = 1 << 3,   /* a parallel loop that is shared among threads; the others are sequential */
  FLAG_RESETS_HEAP = 1 << 4,   /* a parallel loop: each iteration gives back what it allocated, but for what escapes */
  FLAG_VIRTUAL = 1 << 5,       /* the constant that ldvirtftn gives */
  FLAG_NOT_NULL = 1 << 6,      /* a parameter: `this`, which the caller has checked; or a load that follows a check */
  FLAG_RELAXED = 1 << 7,       /* an atomic operation that need not be a fence: see world/fences.h */
  FLAG_ESCAPES = 1 << 8,       /* an allocation that may outlive its iteration, or a parallel loop that comes to one */
  FLAG_UNCATCHABLE = 1 << 29,  /* a throw that is ours and not .NET's: it ends the launch */
  FLAG_FOR_HANDLERS = 1 << 27, /* a throw of .NET's, which has its object only until handlers have their copies */
  FLAG_RETHROW = 1 << 28,      /* a throw of what a record holds: see exceptions.h */
  FLAG_PINNED = 1 << 25,       /* an allocation that no collection ends: see world/garbage.h */
  FLAG_IN_NURSERY = 1 << 23,   /* an array that escapes its iteration, and that the serial thread collects */
  FLAG_FOR_LOOPS = 1 << 26,    /* an array that a staged kernel on a GPU makes for its parallel loops */
  /* Set by tuning/, and true only where the instruction is. */
  FLAG_NO_OVERFLOW = 1 << 16, /* or the test of a guard or a batch, which needs no workaround */
  FLAG_READ_ONLY = 1 << 17,   /* a load of global memory that nothing writes during the launch */
  FLAG_UNWRITTEN = 1 << 21,   /* a load of memory that nothing writes while the parallel loop runs */
  FLAG_ALONG_ROW = 1 << 24,   /* an access that a gang may make for several iterations at once: see tuning/rows.h */
  FLAG_UNROLLED = 1 << 15,    /* the end of a loop's header: nvcc is asked to unroll the loop */
  FLAG_PARALLEL = 1 << 20,    /* the end of the header of what was a parallel loop inside another */
  FLAG_UNWATCHED = 1 << 19,   /* a barrier at which no thread can wait for one that has faulted */
  /* Set by vectorise/, on a parallel loop. */
  FLAG_VECTORISED = 1 << 9,   /* its body takes a gang's mask, unless it is narrow */
  FLAG_SHORT_BODY = 1 << 10,  /* the loop around the body costs about as much as the body */
  FLAG_NARROW_BODY = 1 << 11, /* the body is scalar, for the C++ compiler to vectorise: see vectorise/narrow.c */
} InstructionFlag;

/* Which thread takes which iterations of a parallel loop: see nests.h in hybridizer/cuda/ and hybridizer/cpu/. */
typedef enum {
  MAPPING_AS_WRITTEN,
  MAPPING_COLLAPSED, /* `depth` rows at once */
  MAPPING_PATCHES,
  MAPPING_TEAMS, /* of `width` lanes */
  MAPPING_TILES,
} LoopMapping;

/* What every walk over a function reads comes first, to share a cache line. */
struct Instruction {
  Opcode op;
  int flags; /* InstructionFlag */
  int id;
  int users_round; /* belongs to function_find_users */
  Instruction *next;
  Instruction *replacement;
  InstructionList operands;
  InstructionList users; /* valid after function_find_users */
  void *scratch;         /* belongs to the running pass */
  Block *block;
  Instruction *previous;

  Type *type;
  int64_t integer;
  const char *text;           /* the name of a slot, parameter or foreign function, or as opcodes.def says */
  const Intrinsic *intrinsic; /* of an OP_NATIVE, else null */
  Type *subject;              /* of a foreign call: the class that declares it */
  Field *field;
  Function *callee;
  union {
    Cursor *characters; /* STRING: UTF-16 */
    int *cases;         /* SWITCH: the successor for each of the values from 0 to `integer` - 1 */
    Method *method;     /* CONSTANT: the operand of ldftn */
    struct {
      int width, depth; /* PARALLEL_FOR: a thread takes `depth` runs of `width` indices at once; zeros if it is plain */
      LoopMapping mapping;
    };
    Instruction *scalar; /* with PROPERTY_RUNS_SCALAR. Its operands are constants, or parameters of no function */
    int usage;           /* PARAMETER of a ready function: see analysis/usage.h */
  };

  const Position *position;    /* null in library code */
  const Function *via;         /* the library method that was inlined to get this, for messages */
  const Instruction *variable; /* the named slot whose value this is */
};

struct Block {
  int index; /* in Function.blocks, after function_order_blocks */
  int edge;  /* where it was last found among the predecessors of a block */
  Function *function;
  Instruction *first, *last;
  BlockList predecessors, successors;
  Block *dominator;
  BlockList dominated;
  int enter, leave;  /* of a walk over the dominator tree */
  Block *loop;       /* the header of the innermost loop that it is in; a header is in its own loop */
  Block *outer_loop; /* of a header */
  void *scratch;
};

typedef enum {
  FUNCTION_METHOD,
  /* These get a body once the set of types is closed. */
  FUNCTION_VIRTUAL,     /* calls the override of `method` */
  FUNCTION_INVOKE,      /* calls a delegate of type `subject` */
  FUNCTION_FORMAT,      /* the deferred text of an object, or of an item if `subject` is ISpanFormattable */
  FUNCTION_TEXT,        /* calls `method`, which defers text, unless that is read: see world/text_uses.h */
  FUNCTION_SPELL,       /* formats a value that a deferred string holds, by its type id */
  FUNCTION_CLONE,       /* MemberwiseClone of an object whose static type is `subject` */
  FUNCTION_SUPPRESS,    /* GC.SuppressFinalize */
  FUNCTION_TYPE_TEST,   /* whether an object is a `subject` */
  FUNCTION_IS_UNUSUAL,  /* whether a `subject` that is not null is of none of its usual classes */
  FUNCTION_TYPE_OF,     /* the id that GetType gives for an object whose static type is `subject` */
  FUNCTION_METHOD_OF,   /* the id of the method that a delegate runs, which for a virtual one is the override */
  FUNCTION_COMPARER_ID, /* the id of .NET's class for a default comparer that kernels have too, else 0 */
  FUNCTION_CAN_HOLD,    /* whether an array with this type id, known as a `subject`, can hold the object */
  FUNCTION_CAN_COPY,    /* whether Array.Copy accepts a target and a source with these type ids, known likewise */
  FUNCTION_BOX,         /* the box of an array or delegate that is known as a `subject` and is of another type */
  FUNCTION_INVOKE_ALL,  /* calls each delegate, of type `subject`, in an InvocationList of the managed library */
  FUNCTION_UNWINDING,   /* a copy of one of those, for calls under a handler */
} FunctionKind;

typedef enum { FUNCTION_DECLARED, FUNCTION_PREPARING, FUNCTION_READY } FunctionState;

/* Of its method. A handler is a function only so that its effects can be seen. */
typedef enum { PART_WHOLE, PART_FILTER, PART_HANDLER } FunctionPart;

struct Function {
  Program *program;
  Arena *arena;
  Arena *body_arena; /* for its blocks and instructions: `arena`, unless it is a draft (draft.h) */
  FunctionKind kind;
  FunctionState state;
  Method *method;
  Type *subject;
  const char *name;
  const char *comment; /* for the reader of the generated code, if C# has no such method */
  const Position *position;
  bool is_library;
  Type *result;
  InstructionList parameters;
  BlockList blocks;            /* the first is the entry, which has no predecessors */
  FunctionList called_methods; /* also those whose calls were then inlined or removed */
  int id_limit;
  int inline_rounds;
  int size_of_checks;         /* how much of its size world/stops.h has added */
  const Function *unchecked;  /* the copy without those, which it calls for a short run */
  uint64_t observed_checksum; /* belongs to observe.h */
  int effects;                /* Effect, with those of its callees */
  bool drops_index;           /* it read a thread index that proved unused, which still decides a kernel's mode */
  bool is_recursive;          /* set on at least one function of each cycle of calls */
  bool is_irreducible;
  bool stays_out_of_line;
  bool is_library_loop;           /* the body of one of the kernel library's loops, for the user's delegates */
  bool is_continuation;           /* a later piece of a long method: see passes/splitting.h */
  Instruction *refusal;           /* of library code: the OP_UNSUPPORTED that is all of it */
  Function *uncut;                /* a copy from before cut_at_refusals changed it, for messages */
  bool resets_heap;               /* nothing that it allocates outlives it */
  Method *original;               /* of a FUNCTION_TEXT: what makes readable text instead, or null */
  bool names_current_culture;     /* likewise: its IFormatProvider is that one, and else null or the invariant one */
  bool is_original;               /* the IL of such a method, and not its substitute */
  const struct EntryPoint *entry; /* whose loops it distributes, or null */

  /* See exceptions.h. */
  FunctionPart part;
  int clause;        /* whose part it is */
  bool has_landings; /* its method has a live clause */
  int imposed_needs; /* HandlerNeed: what its handlers, and those inlined into it, need of all that it reaches */

  /* The call by which a kernel first reaches it. */
  bool is_reached;
  Function *caller;
  const Instruction *call;
  void *scratch;
};

#define FOR_EACH_BLOCK(block, function) FOR_EACH (block, (function)->blocks)
/* The current instruction may be removed, and others inserted before it. */
#define FOR_EACH_INSTRUCTION(name, block)                                                                              \
  for (Instruction *name = (block)->first, *name##_next = NULL; name && (name##_next = name->next, true);              \
       name = name##_next)
#define FOR_EACH_IN_FUNCTION(name, function)                                                                           \
  FOR_EACH_BLOCK (name##_block, function)                                                                              \
    FOR_EACH_INSTRUCTION (name, name##_block)

#define OPERAND(instruction, index) ((instruction)->operands.items[index])
#define SUCCESSOR(block, index) ((block)->successors.items[index])

const char *opcode_text(Opcode op);
/* The comparison that holds when this one does not, NaN apart. */
Opcode opcode_opposite(Opcode comparison);
/* The comparison that says the same of the operands in the other order. */
Opcode opcode_mirrored(Opcode comparison);
/* Such an instruction stays where it is made, since values of other functions may be named after it. */
bool opcode_outlives_draft(Opcode op);
int instruction_effects(const Instruction *instruction);
/* Checked arithmetic has the same value as the other kind, where it has one. */
Opcode instruction_unchecked_opcode(const Instruction *instruction);
bool instruction_is_floating(const Instruction *instruction);
bool instruction_is_terminator(const Instruction *instruction);
bool instruction_is_allocation(const Instruction *instruction);
bool instruction_is_arithmetic(const Instruction *instruction);
bool instruction_is_comparison(const Instruction *instruction);
/* A comparison other than for equality. */
bool instruction_is_ordering(const Instruction *instruction);
bool instruction_is_call(const Instruction *instruction); /* or a parallel loop, or a closure */
bool instruction_is_zero(const Instruction *instruction);
bool instruction_is_intrinsic(const Instruction *instruction, IntrinsicId id);
/* Whether it is an OP_NATIVE with any of these IntrinsicProperty bits. */
bool instruction_has(const Instruction *instruction, int properties);
bool instruction_is_foreign(const Instruction *instruction);
bool instruction_is_interlocked(const Instruction *instruction);
/* Also of a foreign call with the name of one of CUDA's atomic functions. */
AtomicOperator instruction_atomic_operator(const Instruction *instruction);
/* An atomic exchange, with or without a comparison. */
bool instruction_is_exchange(const Instruction *instruction);
/* It is a scalar intrinsic that the vectoriser has given vectors. */
bool instruction_takes_gang_spelling(const Instruction *instruction);
/* Of an OP_THREAD_VALUE. Two of those are the same if they have the same `integer`. */
void instruction_set_thread_value(Instruction *instruction, ThreadValue value, int axis);
ThreadValue instruction_thread_value(const Instruction *instruction);
int instruction_thread_axis(const Instruction *instruction);
/* What it reads of memory can matter, unlike that of an atomic operation whose result is dropped. Needs the users. */
bool instruction_observes_memory(const Instruction *instruction);
bool instructions_are_same(const Instruction *first, const Instruction *second);
/* Of a call or a parallel loop: the operand that goes to the callee's first parameter. */
int instruction_first_argument(const Instruction *instruction);

Instruction *instruction_new(Function *function, Opcode op, Type *type);
/* A copy in no block, with the same operands. */
Instruction *instruction_copy(Function *function, const Instruction *original);
/* It keeps its operands and its type. */
void instruction_make_intrinsic(Instruction *instruction, IntrinsicId id);
/* Appends it if `before` is null. */
void instruction_insert(Instruction *instruction, Block *block, Instruction *before);
void instruction_remove(Instruction *instruction);
/* Removes it. Its users see the replacement after instruction_resolve_operands or function_find_users. */
void instruction_replace(Instruction *instruction, Instruction *replacement);
Instruction *instruction_resolve(Instruction *instruction);
void instruction_resolve_operands(Instruction *instruction);
/* Looks through casts between classes, between arrays and between addresses. */
Instruction *instruction_strip_casts(Instruction *instruction);

/* The slot, object, array or pointer that an address is computed from. */
Instruction *instruction_address_root(Instruction *address);

Instruction *function_add_parameter(Function *function, Type *type, const char *name);
void function_find_users(Function *function);
/* It only compares the ids of types and methods, whatever body it gets. */
bool function_is_type_query(const Function *function);
bool function_has(const Function *function, Opcode op);
int function_size(const Function *function);

Block *block_new(Function *function);
Instruction *block_first_after_phis(const Block *block);
void block_add_edge(Block *from, Block *to);
int block_predecessor_index(const Block *block, const Block *predecessor);
/* Also drops the operands of its phis. */
void block_remove_predecessor(Block *block, const Block *predecessor);
/* Removes the terminator and the outgoing edges. */
void block_remove_terminator(Block *block);
/* Leaves only the edge to `target`. */
void block_jump_to(Block *block, Block *target);
/* Turns the edge from `from` to `old` into one to `target`, whose phis get what they get from `model`. */
void block_redirect(Block *from, Block *old, Block *target, const Block *model);
/* Whether the block's phis get the same values from two of its predecessors. */
bool block_edges_agree(const Block *block, const Block *first, const Block *second);
/* Puts an empty block on the edge. The caller gives it a terminator, and lists `to` among its successors. */
Block *block_split_edge(Block *from, Block *to);
/* Likewise, but the block jumps to `to`. */
Block *block_insert_on_edge(Block *from, Block *to);
/* Moves all from `first` on, and the outgoing edges, to the end of `to`. */
void block_move_tail(Instruction *first, Block *to);

#endif
