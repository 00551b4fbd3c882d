/* dispatch.h: what the files that give dispatchers their bodies share. */
#ifndef HYBRIDIZER_DISPATCH_H
#define HYBRIDIZER_DISPATCH_H

#include "ir/builder.h"
#include "world/world.h"

/* dispatch.c */
TypeList world_objects_of(const World *world, Type *type);
/* Continues in a block that runs if the condition holds, and returns the one that runs otherwise. */
Block *dispatch_open_case(Builder *builder, Instruction *condition);
Instruction *dispatch_has_type(Builder *builder, Instruction *id, Type *type);
Instruction *dispatch_is_one_of(Builder *builder, Instruction *id, TypeList types);
/* Stays when checks are off, since there is nothing else to do. */
/* Otherwise the kernel faults, and the host names the class with this id. */
void dispatch_require_known(Builder *builder, Instruction *id, Instruction *is_known);
void dispatch_end_with_fault(Builder *builder, Instruction *id);
/* Whether it is a dispatcher's case that the program may well never mean for a kernel: an override of a method of
 * .NET's, such as ToString, or the target of a delegate that only the host makes. */
bool dispatch_is_speculative(const Instruction *call);

/* covariance.c: the body of a FUNCTION_CAN_HOLD or FUNCTION_CAN_COPY. */
void covariance_build_test(World *world, Builder *builder);
/* The run-time types that a reference of this type is known to have. */
TypeList covariance_types_of(const World *world, Type *type);

/* formats.c: the bodies of a FUNCTION_FORMAT and a FUNCTION_SPELL. */
void formats_build_choice(World *world, Builder *builder);
/* Whether an object of this class is a string, or a boxed number, enum or date. */
bool formats_is_convertible(Type *type);
void formats_build_spelling(World *world, Builder *builder);

/* boxes.c: the bodies of a FUNCTION_BOX and a FUNCTION_INVOKE_ALL. */
void boxes_build_choice(World *world, Builder *builder);
void boxes_build_invocation(Builder *builder);
/* Lists the boxes in which the host may pass what a test for this type accepts. */
void boxes_add_tested(World *world, Type *wanted);

#endif
