#include "types/hierarchy.h"

#include "types/layout.h"
#include "types/signatures.h"
#include "types/types.h"
#include "types/universe.h"

static void add_interface(Type *type, Type *interface) {
  FOR_EACH (known, type->interfaces)
    if (known == interface) return;
  LIST_PUSH(type->universe->arena, type->interfaces, interface);
}

static void load_ancestry(Type *type);

static void inherit_interfaces(Type *type, Type *from) {
  load_ancestry(from);
  FOR_EACH (interface, from->interfaces) add_interface(type, interface);
}

static void load_ancestry(Type *type) {
  if (type->has_ancestry || !type->token) return;
  const Metadata *metadata = type->assembly->metadata;
  if (type->is_visiting) cursor_fail(&metadata->root, "a type derives from itself");
  type->is_visiting = true;
  Scope scope = type_scope(type);
  TokenRange rows = metadata_find(metadata, TABLE_INTERFACE, INTERFACE_OWNER, type->token);
  for (Token row = rows.first; row < rows.end; row++) {
    Type *interface = signature_resolve_type(&scope, metadata_cell(metadata, row, INTERFACE_TYPE));
    LIST_PUSH(type->universe->arena, type->declared_interfaces, interface);
    add_interface(type, interface);
  }
  /* C# lists every inherited interface, but IL does not have to. */
  if (!type->assembly->is_library || text_equal(type->assembly->name, FSHARP_CORE)) {
    FOR_EACH (interface, type->declared_interfaces) inherit_interfaces(type, interface);
  }
  Token base = metadata_cell(metadata, type->token, TYPE_BASE);
  if (TOKEN_ROW(base)) {
    type->base = signature_resolve_type(&scope, base);
    inherit_interfaces(type, type->base);
  }
  type->is_visiting = false;
  type->has_ancestry = true;
}

Type *type_base(Type *type) {
  load_ancestry(type);
  return type->base;
}

TypeList type_interfaces(Type *type) {
  load_ancestry(type);
  return type->interfaces;
}

TypeList type_declared_interfaces(Type *type) {
  load_ancestry(type);
  return type->declared_interfaces;
}

bool type_derives_from(Type *type, const Type *ancestor) {
  while (type && type != ancestor) type = type_base(type);
  return type != NULL;
}

bool type_is_exception(Type *type) {
  return type->kind == TYPE_CLASS && type_derives_from(type, universe_core_type(type->universe, "System.Exception"));
}

bool type_is_formatted_string(const Type *type) {
  return type->assembly == type->universe->kernel_library && type_is(type, KERNEL_LIBRARY ".Text");
}

static bool is_reference_assignable(Type *from, Type *to) {
  return from == to || (type_is_nullable_reference(from) && type_is_assignable(from, to));
}

bool type_is_variant_of(Type *from, Type *to) {
  if (from == to) return true;
  if (!from->token || from->token != to->token || from->assembly != to->assembly ||
      from->arguments.count != to->arguments.count)
    return false;
  FOR_EACH (have, from->arguments) {
    Type *want = to->arguments.items[have_index];
    int variance = type_variance(from, have_index);
    bool agrees = variance & GENERIC_COVARIANT       ? is_reference_assignable(have, want)
                  : variance & GENERIC_CONTRAVARIANT ? is_reference_assignable(want, have)
                                                     : have == want;
    if (!agrees) return false;
  }
  return true;
}

static bool is_array_assignable(Type *array, Type *to) {
  if (to->kind != TYPE_ARRAY) return type_is(to, "System.Array") || type_is_assignable(type_array_box_of(array), to);
  Type *have = array->element, *want = to->element;
  if (array->rank != to->rank) return false;
  if (!type_is_integer(have) || !type_is_integer(want)) return is_reference_assignable(have, want);
  if (type_is_native_integer(have) != type_is_native_integer(want)) return false;
  /* The runtime lets int[] be uint[], and an array of enums be one of their underlying type. */
  return have == want ||
         (type_has_twins(have) && type_has_twins(want) && type_scalar_size(have) == type_scalar_size(want));
}

static bool implements(Type *type, Type *wanted) {
  load_ancestry(type);
  FOR_EACH (interface, type->interfaces)
    if (type_is_variant_of(interface, wanted)) return true;
  return false;
}

Type *type_box_for_interface(Type *type, Type *interface) {
  Type *array = type_boxed_array(type);
  if (!array || array->rank != 1 || interface->arguments.count != 1 || implements(type, interface)) return type;
  Type *have = array->element, *want = interface->arguments.items[0];
  if (!is_array_assignable(array, type_array_of(want, 1))) return type;
  if ((have->kind == want->kind && !type_is_system_type(have)) || type_is_integer(want))
    return type_array_box_of(type_array_of(want, 1));
  /* Arrays and delegates are wider than the objects that they are taken for. */
  return type_instantiate(universe_helper_type(type->universe, "ConvertingBox`2"),
                          (TypeList){(Type *[]){have, want}, 2, 2});
}

static bool find_assignable(Type *from, Type *to) {
  Universe *universe = from->universe;
  if (type_is_box(from)) from = from->element;
  if (type_is_box(to)) to = to->element;
  if (from == to || to == universe->object || from->kind == TYPE_NULL) return true;
  if (type_is(to, KERNEL_LIBRARY ".IPlainBox")) return type_is_value(from) && !type_layout(from)->has_references;
  if (from->kind == TYPE_ARRAY) return is_array_assignable(from, to);
  if (from->assembly == universe->kernel_library) {
    Type *array = type_boxed_array(from);
    if (array && (to->kind == TYPE_ARRAY || type_is(to, "System.Array"))) return is_array_assignable(array, to);
    /* What is known as the box of a Shape[] may be that of a Square[]. */
    Type *wider = array && type_is_nullable_reference(array->element) ? type_boxed_array(to) : NULL;
    if (wider)
      return type_needs_box(array->element) == type_needs_box(wider->element) && is_array_assignable(array, wider);
    if (array && type_is(to, KERNEL_LIBRARY ".IArrayOfBoxed")) return type_needs_box(array->element);
    if (!array && type_boxed_reference(from) && to->assembly != universe->kernel_library)
      return type_is_assignable(type_boxed_reference(from), to);
    if (type_is(from, KERNEL_LIBRARY ".ArrayBox") && type_is(to, "System.Array")) return true;
    if (type_is(from, KERNEL_LIBRARY ".DelegateBox") && type_is(to, "System.Delegate")) return true;
    if (type_is_formatted_string(from)) return type_is_assignable(universe->string, to);
  }
  if (!type_is_interface(to)) return type_derives_from(from, to) || type_is_variant_of(from, to);
  return implements(type_box_for_interface(from, to), to) || type_is_variant_of(from, to);
}

static bool is_users_class(Type *type) {
  return type->kind == TYPE_CLASS && type->token && !type->assembly->is_library && !type_is_interface(type);
}

bool type_is_assignable(Type *from, Type *to) {
  if (from == to) return true;
  /* Remembering these would take memory by the square of the number of classes. */
  if (is_users_class(from) && is_users_class(to)) return type_derives_from(from, to);
  void **verdict = map_place_pair(from->universe->arena, &from->universe->assignable, from, to);
  if (*verdict) return *verdict == to;
  *verdict = from; /* a question that comes back to itself through variance has the answer no */
  if (find_assignable(from, to)) *verdict = to;
  return *verdict == to;
}

bool type_passes_test(Type *from, Type *to) {
  bool are_twins = type_is_box(from) && type_is_box(to) && from->element->kind == to->element->kind &&
                   (from->element->is_enum || to->element->is_enum) && !type_is_native_integer(from->element) &&
                   !type_is_native_integer(to->element) && type_has_twins(from->element) && type_has_twins(to->element);
  return are_twins || type_is_assignable(from, to);
}

Type *type_common_ancestor(Type *first, Type *second) {
  if (type_is_assignable(second, first)) return first;
  if (type_is_assignable(first, second)) return second;
  if (first->kind == TYPE_ARRAY && second->kind == TYPE_ARRAY && first->rank == second->rank &&
      first->element->kind == TYPE_CLASS && second->element->kind == TYPE_CLASS)
    return type_array_of(type_common_ancestor(first->element, second->element), first->rank);
  for (Type *base = type_base(first); base && first->kind == TYPE_CLASS; base = type_base(base))
    if (type_is_assignable(second, base)) return base;
  return first->universe->object;
}
