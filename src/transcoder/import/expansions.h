/* expansions.h: methods that become IR directly, because they ask about types or are operations of the IR.
 * Whatever can be said in C# is in the kernel library instead. */
#ifndef HYBRIDIZER_EXPANSIONS_H
#define HYBRIDIZER_EXPANSIONS_H

#include "import/importer.h"

typedef struct {
  Builder *builder;
  Method *method;
  Instruction **arguments;
  Type *result;
  Type *generic; /* the method's first type argument */
  int detail;
} Call;

/* Returns null to decline. */
typedef Instruction *Handler(const Call *call);

typedef struct {
  const char *type, *method; /* a null method matches all */
  Handler *handler;
  int detail;
} Expansion;

#define OURS(name) OUR_NAMESPACE "." name
#define PRIMITIVE KERNEL_LIBRARY ".Primitive"
#define UNSAFE "System.Runtime.CompilerServices.Unsafe"
#define HELPERS "System.Runtime.CompilerServices.RuntimeHelpers"

/* type_members.c */
Instruction *import_type_member(const Call *call);
/* The T of a `typeof(T)`; null for any other value. */
Type *import_constant_type(Instruction *value);

/* Each ends with an empty row. */
extern const Expansion array_expansions[], delegate_expansions[], launch_expansions[], struct_expansions[],
    regex_expansions[], text_expansions[], thread_expansions[], type_expansions[];

#endif
