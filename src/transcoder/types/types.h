/* types.h: making types, and asking what they are. */
#ifndef HYBRIDIZER_TYPES_H
#define HYBRIDIZER_TYPES_H

#include "types/model.h"

/* The types that signatures name by one byte, by that byte. */
typedef struct {
  const char *full_name, *keyword;
  TypeKind kind;
} BasicType;

extern const BasicType basic_types[ELEMENT_OBJECT + 1];

Type *type_definition(Assembly *assembly, Token token);
Type *type_instantiate(Type *definition, TypeList arguments);
Type *type_instantiate_with(Type *definition, Type *argument);
Type *type_array_of(Type *element, int rank);
Type *type_pointer_to(Type *element);
/* One type for all signatures. It is like void* in all but its identity. */
Type *type_function_pointer(Universe *universe);
bool type_mentions_function_pointer(const Type *type);
Type *type_reference_to(Type *element);
/* The class of a boxed value; its one field is the value. */
Type *type_box_of(Type *value);
/* The class of the kernel library in which an array travels as an object. */
Type *type_array_box_of(Type *array);
/* The array type in such a box, or null for any other type. */
Type *type_boxed_array(Type *type);
/* The same two, for all that need a box: see type_needs_box. */
Type *type_reference_box_of(Type *type);
Type *type_boxed_reference(Type *type);
/* It declares the field of such a box, which may be read through another instance of it. */
bool type_is_box_base(const Type *type);
Type *type_placeholder(Universe *universe, TypeKind kind, const char *name, int number);
Type *type_integer(const Universe *universe, int size, bool is_unsigned);

/* Elements that are one type in C++ give one varying type. Void stays void. */
Type *type_varying_of(Type *element);
/* `kind` is TYPE_INTERLEAVED or TYPE_SEPARATE. */
Type *type_gang_storage_of(TypeKind kind, Type *element, int count);
Type *type_record_of(Type *class);
/* A new one, without fields. */
Type *type_new_gang_state(Universe *universe, const char *name);
/* The element of a varying type; any other is itself. */
Type *type_of_lane(Type *type);

TypeList type_list_of(Type *type);
bool type_lists_equal(TypeList first, TypeList second);
Scope type_scope(const Type *type);
int generic_parameter_count(const Assembly *assembly, Token owner);

bool type_is(const Type *type, const char *full_name);
bool type_is_integer(const Type *type);   /* bool, char and enums too */
bool type_is_bool_byte(const Type *type); /* System.Boolean */
bool type_has_twins(const Type *type);    /* an integer or enum, whose arrays the runtime takes for others' */
/* nint has the kind of long, but to the runtime it is another type. */
bool type_is_native_integer(const Type *type);
bool type_is_unsigned(const Type *type);
bool type_is_float(const Type *type);
bool type_is_span(const Type *type);
bool type_is_scalar(const Type *type);
bool type_is_address(const Type *type); /* a pointer or a ref */
bool type_is_value(const Type *type);   /* in C#'s sense */
bool type_is_nullable_reference(const Type *type);
bool type_is_mask(const Type *type);
bool type_is_for_gangs(const Type *type); /* of the kinds that only the vectoriser makes */
bool type_is_interface(const Type *type);
bool type_is_box(const Type *type);
bool type_is_system_type(const Type *type);
/* A reference that is no pointer to an object in a kernel: an array, a delegate or a System.Type. */
bool type_needs_box(const Type *type);
bool type_is_concrete(const Type *type);
/* GENERIC_COVARIANT, GENERIC_CONTRAVARIANT or 0, for a type parameter of an interface or delegate. */
int type_variance(const Type *type, int index);
/* Whatever can stand in for it passes the same type tests. */
bool type_is_final(const Type *type);
/* Nothing can stand in for it, not even as a uint[] or an array of enums does for an int[]. */
bool type_is_exact(const Type *type);
/* It is, or is made from, a type of that kind: TYPE_MISSING or TYPE_VARIABLE. Returns that part. */
Type *type_find_part(Type *type, TypeKind kind);
int type_scalar_size(const Type *type);
/* The two are one type in C++. */
bool type_same_storage(const Type *first, const Type *second);

/* names.c */
/* As C# writes it, without namespaces. */
const char *type_display_name(const Type *type);
/* As Type.ToString writes it. */
const char *type_reflection_name(const Type *type);
/* As Type.GetType reads it. */
const char *type_qualified_name(const Type *type);

#endif
