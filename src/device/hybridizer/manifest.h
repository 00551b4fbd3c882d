/* manifest.h: what a satellite tells the runtime about itself; the only contract between transcoder and runtime.
 * This file has the enums and constants, manifest_records.h the records, and src/manifest/format.h their form on disk.
 * A "type" is an index into HybManifest.types, and is also the type id that objects carry on the device. */
#ifndef HYBRIDIZER_MANIFEST_H
#define HYBRIDIZER_MANIFEST_H

#include <hybridizer/formulas.h>
#include <stdint.h>

/* A runtime loads the satellites of these versions and of all between. A change to the records, launch.h, fault.h or
 * cub_call.h raises the first. The second rises only if older satellites would no longer run as they did. */
#define HYB_MANIFEST_VERSION 4
#define HYB_OLDEST_MANIFEST_VERSION 4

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

/* How the host rebuilds an object of a class that a kernel made. Strings, arrays and boxes need no word. */
typedef enum {
  HYB_RETURN_NEVER,
  HYB_RETURN_COPY,      /* from its fields */
  HYB_RETURN_HASHED,    /* likewise, but it is a table that may hold hash codes which only kernels know */
  HYB_RETURN_TEXT,      /* as a string, from the int32 array at offset 8, which is encoded as the output is */
  HYB_RETURN_SINGLETON, /* as the value of a static property */
} HybReturn;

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
  HYB_NEEDS_OWN_SHAPE =
      128, /* flat mode: one row of whole blocks, whatever the user's shape; the loop's bounds count threads */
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

/* What keeps a kernel from being run a second time, elsewhere, to verify it. */
typedef enum {
  HYB_TRAIT_USES_ADDRESSES = 1,   /* it turns integers into pointers */
  HYB_TRAIT_CALLS_NATIVE = 2,     /* a user's native function */
  HYB_TRAIT_COOPERATES = 4,       /* blocks mode, with more than thread indices: barriers, warps, a parallel loop */
  HYB_TRAIT_IS_BLOCK_VARIANT = 8, /* of another entry point, which is the one that hosts launch */
  HYB_TRAIT_LEAVES_OBJECTS = 16,  /* it may store what it allocates where the host finds it */
  /* Where HybContext.may_speculate is set, a fault may leave stores that .NET would not have made. The runtime then
   * undoes the launch, and runs it again without. */
  HYB_TRAIT_SPECULATES = 32,
  HYB_TRAIT_SHARES_HEAP = 64, /* in any shape, only as many threads allocate as the heap can serve */
  HYB_TRAIT_CAN_STOP = 1024,  /* it looks at HybSignals.stop. Its method may have another entry point, which does not */
  HYB_TRAIT_POLLS_TOKENS = 2048, /* it looks at HybSignals.cancelled */
} HybTraits;

#define HYB_CONSTANTS_SYMBOL "hybridizer_constants"
#define HYB_MOST_CONSTANT_ARRAYS 32

#define HYB_RECORD(Record, ...)                                                                                        \
  typedef struct {                                                                                                     \
    __VA_ARGS__                                                                                                        \
  } Record; /* NOLINT(bugprone-macro-parentheses): a name */
#define HYB_NUMBER(Type, name) Type name;
#define HYB_NUMBERS(Type, name, length) Type name[length];
#define HYB_ENUM(Type, name) int32_t name;
#define HYB_INDEX(name, limit) int32_t name;
#define HYB_OPTIONAL_INDEX(name, limit) int32_t name;
#define HYB_TEXT(name) const char *name;
#define HYB_OPTIONAL_TEXT(name) const char *name;
#define HYB_PART(Record, name) Record name;
#define HYB_RECORDS(Record, count, name)                                                                               \
  int32_t count;                                                                                                       \
  const Record *name;
#define HYB_INDEXES(count, name, limit) HYB_RECORDS(int32_t, count, name)
#define HYB_TEXTS(count, name) HYB_RECORDS(char *const, count, name)
#include <hybridizer/manifest_records.h>

#endif
