/* host_statics.h: statics that no class declares, through which the host tells kernels what only it knows. Their names
 * start with a dot. A host without .NET leaves them zero, and kernels work with that too. */
#ifndef HYBRIDIZER_HOST_STATICS_H
#define HYBRIDIZER_HOST_STATICS_H

#include "ir/builder.h"

bool field_is_host_static(const Field *field);

/* The field named .cctor, which holds the HybConstructorState of a class. */
Field *host_static_of_constructor(Program *program, Type *owner);
/* Faults unless the class's static constructor has run. */
void build_constructor_check(Builder *builder, Type *owner);
/* The class that such a check is for; null for any other instruction. */
Type *constructor_checked_by(const Instruction *instruction);

/* The value of `&target`, which is the host's: the id of the target, plus a static that the host sets to the rest.
 * `kind` is null where the value is only compared, so that no call can come to the target by it. */
Instruction *build_function_pointer(Builder *builder, Function *target, Type *kind);
/* The method that such a static is for; null for any other field. */
Function *host_static_target(const Program *program, const Field *field);

/* The array of what a method of System.Type gives for each type, by the type's number. Number 0 stands for null. */
Instruction *build_type_table(Builder *builder, const char *method, Type *answer);

#endif
