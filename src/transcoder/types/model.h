/* model.h: assemblies, and the types, fields and methods in them. Each generic instance is an object of its own, and
 * all are interned, so equal means the same pointer. */
#ifndef HYBRIDIZER_MODEL_H
#define HYBRIDIZER_MODEL_H

#include "metadata/il.h"
#include "metadata/pdb.h"
#include "support/files.h"

#define OUR_NAMESPACE "Hybridizer.Runtime.CUDAImports"
#define KERNEL_LIBRARY "Hybridizer.KernelLibrary"
#define FSHARP_CORE "FSharp.Core"

typedef struct Universe Universe;
typedef struct Type Type;
typedef struct Field Field;
typedef struct Method Method;
typedef LIST(Token) TokenList;
typedef LIST(Type *) TypeList;
typedef LIST(Field *) FieldList;
typedef LIST(Method *) MethodList;

typedef struct {
  Universe *universe;
  const char *name;
  Image image;
  const Metadata *metadata;
  Pdb *pdb;
  const char *pdb_problem; /* why an assembly of the user's has none */
  bool is_library;         /* .NET's or ours: messages never point into it */
  bool is_framework;       /* from the folder of .NET itself */
  Map name_indexes;        /* by range of rows */
  Map type_tokens;         /* by full name, of the types that were asked for and others of their name */
  Map resolved;            /* what a token means in a scope */
} Assembly;

typedef enum {
  TYPE_VOID,
  TYPE_BOOL, /* a truth value, 0 or 1. C#'s bool may hold any byte, and so has the kind of one */
  TYPE_CHAR,
  TYPE_INT8,
  TYPE_UINT8,
  TYPE_INT16,
  TYPE_UINT16,
  TYPE_INT32,
  TYPE_UINT32,
  TYPE_INT64,
  TYPE_UINT64,
  TYPE_FLOAT32,
  TYPE_FLOAT64,
  TYPE_STRUCT,
  TYPE_POINTER,
  TYPE_REFERENCE, /* ref T */
  TYPE_CLASS,     /* also interfaces, strings and boxes */
  TYPE_ARRAY,
  TYPE_DELEGATE,
  TYPE_NULL,     /* of the literal null */
  TYPE_VARIABLE, /* a generic parameter, met only while signatures are compared */
  TYPE_MISSING,  /* its assembly or definition was not found */
  /* Only the vectoriser makes these. They have no layout: that is left to the C++ compiler. */
  TYPE_VARYING,     /* an `element` for each lane of a gang. Of TYPE_BOOL, it is a mask */
  TYPE_INTERLEAVED, /* `rank` elements for each lane, with the lanes' words side by side */
  TYPE_SEPARATE,    /* the same, with each lane's elements together */
  TYPE_RECORD,      /* the memory of an object of the class `element`, as an element of those two */
  TYPE_GANG_STATE,  /* the `fields` that a gang keeps across barriers */
} TypeKind;

typedef struct {
  int size;
  int alignment;        /* as .NET places it in a struct */
  int access_alignment; /* what C++ may assume: at most 8, since .NET aligns arrays no further */
  int repeat;           /* the length of an inline array or fixed buffer, else 0 */
  bool is_inline_array;
  bool is_explicit, is_packed;
  bool overlaps_references;    /* or may, which the device cannot do */
  bool has_pointers;           /* of any kind */
  bool has_references;         /* that the collector tracks */
  bool has_objects;            /* such references, other than a `ref` */
  int clr_size, clr_alignment; /* in .NET, where each reference is one pointer and comes before the other fields */
  bool differs_from_clr;       /* in its size, or in the offset of some part */
} Layout;

struct Type {
  Universe *universe;
  TypeKind kind; /* an enum has that of its underlying type; nint and nuint are 64 bits wide */
  Assembly *assembly;
  Token token;
  uint32_t flags;
  const char *name;      /* as in metadata: List`1 */
  const char *full_name; /* of the definition: System.Collections.Generic.List`1+Enumerator */
  int parameter_count;   /* of a generic type, which has as many arguments once it is instantiated */
  TypeList arguments;
  Type *element;     /* of an array, pointer, reference or box */
  int rank;          /* of an array; the number of a variable */
  int depth, weight; /* of the tree of type arguments: its height and its number of nodes */
  bool is_enum;

  /* Filled in on first use. */
  bool has_ancestry, has_fields, has_layout, is_visiting;
  Type *base;
  TypeList declared_interfaces, interfaces;
  FieldList fields, static_fields;
  Field **field_rows; /* in the order of the metadata, with null for a constant */
  Layout layout;
};

struct Field {
  Type *owner;
  Token token; /* 0 for the value in a box */
  uint32_t flags;
  const char *name;
  Type *type;
  int offset;            /* in a struct; objects and statics hold only the fields in use, so the emitter places those */
  int clr_offset;        /* in a struct, in .NET */
  Field *first_of_run;   /* belongs to analysis/field_runs.h */
  bool stays_in_closure; /* belongs to world/captures.h */
};

typedef struct {
  Type *result;
  TypeList parameters; /* without `this` */
  int generic_count;
  bool has_this, has_variable_arguments;
} Signature;

struct Method {
  Type *owner;
  Token token; /* 0 for the methods that the runtime gives to arrays */
  uint32_t flags;
  const char *name;
  TypeList arguments;
  Signature signature;
  TypeList parameters; /* with `this` first */
};

/* Where a token is read, and what generic parameters stand for there. */
typedef struct {
  Assembly *assembly;
  TypeList type_arguments, method_arguments;
} Scope;

struct Universe {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *flavor;
  const char *framework_directory;
  StringList directories; /* searched for the user's references */
  StringList builtins_files;
  Map builtins;
  Map initial_arrays; /* by field; and by type, to say that its static constructor has been read */
  Map constructor_effects;
  LIST(Assembly *) assemblies;
  LIST(MappedFile) files;
  Map assemblies_by_name, types, methods, assignable;
  int method_count;
  Assembly *core, *kernel_library;
  Map replaced_types, replaced_methods; /* by full name: tokens in the kernel library */
  Type *elements[ELEMENT_OBJECT + 1];
  Type *boolean; /* the one type of kind TYPE_BOOL; System.Boolean is among the elements */
  Type *null, *int32, *int64, *object, *string, *nothing;
};

enum { MOST_GENERIC_DEPTH = 32, MOST_GENERIC_WEIGHT = 4096, MOST_METHOD_INSTANCES = 500000 };

#endif
