/* manifest.h: what a satellite tells the runtime about itself; the only contract between transcoder and runtime.
 * The transcoder writes one constant HybManifest per satellite, exported as `hybridizer_manifest`.
 * A "type" below is an index into HybManifest.types, and is also the type id that objects carry on the device. */
#ifndef HYBRIDIZER_MANIFEST_H
#define HYBRIDIZER_MANIFEST_H

#include <hybridizer/formulas.h>
#include <stdint.h>

#define HYB_MANIFEST_VERSION 2

/* Type 0 is a placeholder that stands for "none". */
#define HYB_NO_TYPE 0
/* A host object whose class the build did not see has this id or a lower one, by which the host knows the class. It has
 * the fields of its nearest listed base class (or only the header); a virtual call or a type test on it faults. */
#define HYB_UNKNOWN_TYPE (-1)

/* How a value is stored on the device. Null is all zeros in every case. */
typedef enum {
  HYB_TYPE_SCALAR,   /* primitives, enums and unmanaged pointers: `size` bytes, as in .NET */
  HYB_TYPE_STRUCT,   /* `size` bytes with every field listed. As the type of an object: boxed, value at offset 8 */
  HYB_TYPE_CLASS,    /* classes and interfaces: a pointer to an object, which starts with its int32 type id */
  HYB_TYPE_STRING,   /* a pointer to {int32 type, int32 length, UTF-16 characters, NUL, int32 mark} */
  HYB_TYPE_ARRAY,    /* by value: HybArray; for rank > 1, one int32 length per dimension follows, padded to 8 */
  HYB_TYPE_DELEGATE, /* by value: HybDelegate */
  HYB_TYPE_REFERENCE /* a ref, in or out parameter: a pointer to one `element` */
} HybTypeKind;

/* Two arrays are the same array if `data` is the same, so an empty array needs an address of its own. */
typedef struct {
  void *data;
  int32_t length; /* of all dimensions together */
  int32_t type;   /* the run-time type, or HYB_UNKNOWN_TYPE */
} HybArray;

typedef struct {
  void *target;   /* the object that it is bound to, or null */
  int32_t method; /* 1 + an index into HybManifest.delegate_targets */
  int32_t type;   /* the run-time type */
} HybDelegate;

typedef struct {
  const char *name;
  int32_t declaring_type;
  int32_t type;
  int32_t offset;  /* in the struct, the object (header included) or the block of statics */
  int32_t written; /* some kernel assigns it, or may */
} HybField;

/* How the host rebuilds an object of a class that a kernel made. Strings, arrays and boxes need no word. */
typedef enum {
  HYB_RETURN_NEVER,
  HYB_RETURN_COPY,      /* from its fields */
  HYB_RETURN_HASHED,    /* likewise, but it is a table that may hold hash codes which only kernels know */
  HYB_RETURN_TEXT,      /* as a string, from the int32 array at offset 8, which is encoded as the output is */
  HYB_RETURN_BUILDER,   /* as a StringBuilder, from the string at offset 8 */
  HYB_RETURN_SINGLETON, /* as the value of a static property */
} HybReturn;

typedef struct {
  const char *name; /* assembly-qualified, as Type.GetType takes it */
  int32_t kind;     /* HybTypeKind */
  int32_t size;     /* of a value; for a class, of the object, or 0 if the host must treat the class as not listed */
  int32_t element;  /* of an array or reference. On a class: it is the box in which an array of type `element` travels
                       as object or interface; its HybArray is at offset 8 */
  int32_t rank;     /* of an array. On a struct: the length of an [InlineArray], which repeats its one field; else 0 */
  int32_t field_count;
  const HybField *fields; /* of a class: those that kernels use, inherited ones included */
  int32_t returns;        /* HybReturn */
  int32_t origin_offset;  /* 0, or that of an int64 in its objects, which the host sends as 0. In one that a kernel made
                             it is the address of the object that was cloned, plus flags about its finalizer */
  const char *holder, *property; /* of a singleton. The holder is written as `name` is, or null for the type itself */
} HybType;

/* Nothing here is known by its metadata token, since a tool that rewrites an assembly renumbers them. */
typedef struct {
  const char *name;      /* null for a method that only kernels have */
  const char *signature; /* of its definition, as the transcoder's types/spelling.h writes it */
  int32_t declaring_type;
  int32_t type_argument_count;
  const int32_t *type_arguments;
  int32_t source_count; /* what it was translated from: indexes into HybManifest.definitions */
  const int32_t *sources;
  int32_t chooses_override; /* a delegate target that only kernels make: a virtual call of the method */
} HybMethod;

/* These cover all that is reachable from a parameter or static. READ and WRITTEN are set unless disproved. */
typedef enum {
  HYB_ACCESS_READ = 4,    /* the kernel may read array elements */
  HYB_ACCESS_WRITTEN = 8, /* the kernel may write elements or fields, or the static itself */
  /* These are set only where proved, for a one-dimensional array without references and a kernel with a HybLoop. They
   * speak of accesses through this parameter alone, so they hold for a buffer only if they do for all that lead to it.
   */
  HYB_ACCESS_SLICED = 16, /* element i is touched by iteration i alone, and by no code outside the loop */
  HYB_ACCESS_FILLED = 32, /* sliced, never read, and each iteration that does not fault writes all of its element */
  /* The rest are for parameters. The marks of the user never decide what is copied. */
  HYB_ACCESS_LISTED = 64,      /* HybEntryPoint.accesses has all that the kernel does with its elements */
  HYB_ACCESS_READ_ONLY = 128,  /* [In], `in` or a ReadOnlySpan, and the build saw no write: const in C */
  HYB_ACCESS_MARKED_OUT = 256, /* a listed array or span, of which only a launch can tell whether it is filled */
} HybAccess;

typedef struct {
  const char *name;
  int32_t type;
  int32_t offset; /* in the block of arguments */
  int32_t access; /* HybAccess */
} HybParameter;

typedef struct {
  int32_t field;  /* an index into HybManifest.statics */
  int32_t access; /* HybAccess */
} HybStaticUse;

typedef enum {
  HYB_MODE_SINGLE, /* no thread index and no parallel loop: it runs once, on one thread */
  HYB_MODE_FLAT,   /* one parallel loop, around which every thread may repeat the rest; any shape gives one result */
  HYB_MODE_STAGED, /* one thread runs the method and hands each parallel loop to the others; any shape likewise */
  HYB_MODE_BLOCKS  /* reads thread indices or uses block features: every thread of the user's shape runs it */
} HybMode;

typedef enum {
  HYB_NEEDS_BARRIERS = 1,
  HYB_NEEDS_SHARED = 2,
  HYB_NEEDS_HEAP = 4,
  HYB_NEEDS_STACK = 8, /* recursion */
  HYB_NEEDS_OUTPUT = 16,
  HYB_NEEDS_TWO_DIMENSIONS = 32, /* its distributed loop is a Parallel2D.For */
  HYB_NEEDS_JOINS = 64,          /* blocks mode: its parallel loops have barriers of the whole grid */
} HybNeeds;

/* One step of a postfix program over int64 that gives the dynamic shared bytes of a launch, or a bound of its loop. */
typedef enum {
  HYB_SIZE_CONSTANT, /* push `operand` */
  HYB_SIZE_ARGUMENT, /* push the int32 at offset `operand` of the arguments (a scalar, or an array's length) */
  HYB_SIZE_BLOCK,    /* push blockDim on axis `operand` */
  HYB_SIZE_GRID,     /* push gridDim on axis `operand` */
  HYB_SIZE_ADD,      /* the rest pop two and push one */
  HYB_SIZE_SUBTRACT,
  HYB_SIZE_MULTIPLY,
  HYB_SIZE_DIVIDE, /* by zero gives zero */
  HYB_SIZE_SHIFT_LEFT,
  HYB_SIZE_SHIFT_RIGHT,
  HYB_SIZE_COUNT, /* push the Count of the resident array that is the argument at offset `operand` */
} HybSizeOperation;

#define HYB_SIZE_STACK_DEPTH 32

typedef struct {
  int32_t operation; /* HybSizeOperation */
  int32_t operand;
} HybSizeStep;

/* The loop of a flat kernel, where it always runs and its bounds follow from the launch. The steps leave `from` and
 * `to` on the stack, then those of the second range of a Parallel2D.For. They are the kernel's bounds if every value on
 * the way fits an int32; otherwise the bounds are unknown. */
typedef struct {
  int32_t step_count; /* 0 if the bounds are unknown */
  const HybSizeStep *steps;
  int32_t width; /* a thread does best with this many iterations; 0 if it should have many, as with private sums */
} HybLoop;

/* What keeps a kernel from being run a second time, elsewhere, to verify it. */
typedef enum {
  HYB_TRAIT_USES_ADDRESSES = 1,   /* it turns integers into pointers */
  HYB_TRAIT_CALLS_NATIVE = 2,     /* a user's native function */
  HYB_TRAIT_COOPERATES = 4,       /* blocks mode, with more than thread indices: barriers, warps, a parallel loop */
  HYB_TRAIT_IS_BLOCK_VARIANT = 8, /* of another entry point, which is the one that hosts launch */
  HYB_TRAIT_LEAVES_OBJECTS = 16,  /* it may store what it allocates where the host finds it */
} HybTraits;

/* A line that may write what a parameter or a static reaches. If `root` starts with '*', it is instead a line that may
 * use a value from the host as an address: the parameter named after the '*', or else the `field` of the type
 * `element`, or without a field, any element of that type. These come last. */
typedef struct {
  const char *root;  /* the name of the parameter or static field */
  const char *field; /* the static or the field of an object that it assigns; null for elements and the like */
  int32_t element;   /* the type of the elements that it assigns, if it is known to assign those of an array */
  int32_t position;
} HybWrite;

typedef struct {
  const char *name;   /* for messages: Namespace.Type.Method */
  const char *symbol; /* the extern "C" kernel: see launch.h */
  HybMethod method;
  int32_t mode;  /* HybMode */
  int32_t needs; /* HybNeeds */
  int32_t arguments_size;
  int32_t parameter_count; /* with `this` first, for an instance method */
  const HybParameter *parameters;
  int32_t static_count;
  const HybStaticUse *statics; /* after the fields: each .methodN, which takes the host's address of delegate target N
                                  less N, and each .cctor of constructors.h */
  int32_t shared_step_count;   /* 0 if it uses no shared memory, or the size does not follow from the launch */
  const HybSizeStep *shared_steps;
  HybLoop loop;
  int32_t position;
  int32_t write_count;
  const HybWrite *writes;
  int32_t traits;              /* HybTraits */
  const char *given_name;      /* the name in [EntryPoint("Name")], or null */
  int32_t block_variant;       /* the entry point that runs in its place after HYB_FAULT_NEEDS_BLOCKS, or 0 */
  int32_t join_position;       /* with HYB_NEEDS_JOINS, of the first such loop */
  int32_t host_target_count;   /* what it may call through a delegate of the host's, which is not among its sources */
  const int32_t *host_targets; /* indexes into HybManifest.delegate_targets */
  const char *slots;           /* the virtual methods and interfaces that it uses, as in HybDefinition.signature */
  HybArrayAccesses accesses;
  int32_t poll_count;
  const HybWrite *polls; /* not writes, and with no root: the volatile and atomic reads that may repeat */
  /* What it may do with the host's data, each followed by a blank: the name of a field or static that it reads; = and
   * the name of one that it assigns; =[] if it stores numbers elsewhere, as in elements; =[*] if also references. */
  const char *uses;
} HybEntryPoint;

typedef struct {
  const char *file; /* "" without a PDB */
  const char *method;
  int32_t line;
  int32_t column;
} HybPosition;

/* What a HYB_FAULT_THROW stands for. */
typedef struct {
  int32_t type;
  const char *message; /* UTF-8, or null where it is not a literal */
} HybException;

typedef struct {
  const char *name;
  const char *mvid; /* as Guid.ToString() writes it */
  const char *version;
  uint64_t checksum;        /* of the file, since a rewrite keeps the MVID; 0 if that was not summed */
  int32_t needs_same_build; /* otherwise another build will do for the kernels whose definitions are the same in it */
} HybAssembly;

/* A method or a type as it was translated. A kernel is stale unless all of its own are the same when it is launched. */
typedef struct {
  const char *name;      /* for messages */
  const char *type;      /* the name of the type or the method's class, as in HybType, and without type arguments */
  const char *method;    /* null where the type itself is meant */
  const char *signature; /* of the method. For a type, its slots, each followed by a blank: the names of the virtual
                            methods that it declares, and those of its interfaces after a colon */
  uint64_t fingerprint;  /* see the transcoder's types/fingerprint.h */
  int32_t assembly;      /* an index into HybManifest.assemblies */
} HybDefinition;

/* Which calls of KernelTrace the kernels print. A direct call reads it to print the same. */
typedef struct {
  int32_t level; /* -1 for none */
  uint32_t mask;
  int64_t block;             /* -1 for all */
  int64_t first_id, last_id; /* both included; first_id is -1 for no lower bound */
} HybTrace;

/* CUDA: the room for a copy of a static array in the __constant__ variable HYB_CONSTANTS_SYMBOL. */
typedef struct {
  int32_t field; /* an index into HybManifest.statics */
  int32_t offset;
  int32_t size;
} HybConstantArray;

#define HYB_CONSTANTS_SYMBOL "hybridizer_constants"
#define HYB_MOST_CONSTANT_ARRAYS 32

typedef struct {
  int32_t version; /* first, whatever else changes */
  const char *flavor;
  const char *architectures; /* CUDA: as built, such as "sm_80 sm_90 compute_90"; else "" */
  const void *image;         /* CUDA: the fat binary; else null */
  int32_t assembly_count;    /* the user's assemblies, the one with the entry points first */
  int32_t library_count;     /* .NET's and ours, which follow them */
  const HybAssembly *assemblies;
  int32_t type_count;
  const HybType *types;
  int32_t entry_point_count;
  const HybEntryPoint *entry_points;
  int32_t statics_size; /* one block for the satellite; a launch fills in the fields that its entry point lists */
  int32_t static_count;
  const HybField *statics;
  int32_t delegate_target_count;
  const HybMethod *delegate_targets;
  int32_t position_count;
  const HybPosition *positions;
  int32_t exception_count;
  const HybException *exceptions;
  HybTrace trace;
  int32_t definition_count;
  const HybDefinition *definitions;
  int32_t static_member_count; /* as Class::Name, what the user's translated methods call, and their static fields */
  const char *const *static_members;
  int32_t constant_array_count;
  const HybConstantArray *constant_arrays;
} HybManifest;

#endif
