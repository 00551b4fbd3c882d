/* members.h: the fields and methods of types, by token or by name. */
#ifndef HYBRIDIZER_MEMBERS_H
#define HYBRIDIZER_MEMBERS_H

#include "types/model.h"

/* The instance fields that the type itself declares. */
FieldList type_fields(Type *type);
FieldList type_static_fields(Type *type);
/* Null unless the token is that of a field of the type itself, and of no constant. */
Field *type_field_at(Type *type, Token token);
/* Looks in the type and its bases; null if there is none. */
Field *type_find_field(Type *type, const char *name);
TokenRange type_method_tokens(const Type *type);
TokenList type_methods_named(const Type *type, const char *name);
/* The first method of the type itself with this name and, unless negative, this many parameters; or null. */
Method *type_find_method(Type *type, const char *name, int parameter_count);
/* Likewise, with these parameters, `this` included. `arguments` are its own type arguments. */
Method *type_find_overload(Type *type, const char *name, TypeList arguments, TypeList parameters);

Method *method_instance(Type *owner, Token token, TypeList arguments);
Method *method_of_array(Type *array, const char *name, Signature signature);
Method *method_with_arguments(const Method *method, TypeList arguments);
Scope method_scope(const Method *method);
/* The address of its IL, or 0. */
uint32_t method_address(const Method *method);
uint32_t method_code_flags(const Method *method);
/* The row that describes parameter `index` of Method.parameters, or 0. */
Token method_parameter_row(const Method *method, int index);
const char *method_parameter_name(const Method *method, int index);
/* The initial bytes of a field with FIELD_FLAG_HAS_DATA. */
Cursor field_data(Field *field);
bool type_is_closure(const Type *type);
/* The one class for all the lambdas of a type that capture nothing. */
bool type_is_empty_closure(const Type *type);

/* names.c */
/* Type.Method, with lambdas and local functions under the names that the user knows. */
const char *method_display_name(const Method *method);
/* The C# name behind <Name>k__BackingField and the like. */
const char *source_name(Arena *arena, const char *name);

/* references.c */
/* These return null if the member is missing. */
Method *member_resolve_method(const Scope *scope, Token token);
Field *member_resolve_field(const Scope *scope, Token token);
bool member_is_field(const Assembly *assembly, Token token);
/* Whether the kernel library stands in for the type that has it. */
bool member_is_of_replaced_type(const Scope *scope, Token token);
/* Names a member that is missing. */
const char *member_describe(const Scope *scope, Token token);
/* The first of the field's run if that was joined, or else the field: see analysis/field_runs.h. */
Field *field_place(Field *field);

#endif
