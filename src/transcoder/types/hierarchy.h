/* hierarchy.h: inheritance, casts and the choice of an override (ECMA-335 I.8.7, II.10.3 and II.12.2). */
#ifndef HYBRIDIZER_HIERARCHY_H
#define HYBRIDIZER_HIERARCHY_H

#include "types/model.h"

Type *type_base(Type *type);
/* With the inherited ones. */
TypeList type_interfaces(Type *type);
TypeList type_declared_interfaces(Type *type);
bool type_derives_from(Type *type, const Type *ancestor);
bool type_is_exception(Type *type);
/* The kernel library's Text, which passes for a string. */
bool type_is_formatted_string(const Type *type);
/* Whether an object of type `from` is a `to`. A value type stands for its box. */
bool type_is_assignable(Type *from, Type *to);
/* The same, but a box as `to` also takes the boxes that unbox as its value: enums and their underlying type. */
bool type_passes_test(Type *from, Type *to);
/* The nearest type that can hold references of both types. */
Type *type_common_ancestor(Type *first, Type *second);
/* The two are the same, or instances of one interface or delegate that variance converts. */
bool type_is_variant_of(Type *from, Type *to);
/* A uint[] is an int[] too, and a string[] an object[], so each has the other's interfaces. Returns the box of an array
 * that implements `interface` for the box `type`, or else `type`. */
Type *type_box_for_interface(Type *type, Type *interface);

/* overrides.c */
/* The method that a virtual or static virtual call runs on exactly this type; null if there is none. */
Method *type_find_override(Type *type, Method *declared);

#endif
