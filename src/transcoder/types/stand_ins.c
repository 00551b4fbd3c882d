#include "types/stand_ins.h"

#include "types/hierarchy.h"
#include "types/types.h"
#include "types/universe.h"

Type *type_default_comparer(Type *item, bool is_equality) {
  Universe *universe = item->universe;
  Type *for_strings = assembly_find_type(universe->core, "System.Collections.Generic.StringEqualityComparer");
  if (is_equality && item == universe->string && for_strings) return for_strings;
  Type *interface = universe_core_type(universe, is_equality ? "System.IEquatable`1" : "System.IComparable`1");
  bool is_nullable = type_is(item, "System.Nullable`1");
  const char *kind = type_is_assignable(item, type_instantiate_with(interface, item)) ? "Generic"
                     : is_nullable                                                    ? "Nullable"
                     : item->is_enum                                                  ? "Enum"
                                                                                      : "Object";
  const char *name =
      text_format(universe->arena, "System.Collections.Generic.%s%sComparer`1", kind, is_equality ? "Equality" : "");
  return type_instantiate_with(universe_core_type(universe, name), is_nullable ? item->arguments.items[0] : item);
}

static bool is_default_equality(const Type *type) {
  return type_is(type, KERNEL_LIBRARY ".DefaultEquality`1");
}

static bool is_default_order(const Type *type) {
  return type_is(type, KERNEL_LIBRARY ".DefaultOrder`1");
}

bool type_is_default_comparer(const Type *type) {
  return is_default_equality(type) || is_default_order(type) ||
         type_is(type, "System.Collections.Generic.NullableEqualityComparer`1") ||
         type_is(type, "System.Collections.Generic.NullableComparer`1");
}

Type *type_on_host(Type *type) {
  if (type_is_formatted_string(type)) return type->universe->string;
  if (is_default_equality(type) || is_default_order(type))
    return type_default_comparer(type->arguments.items[0], is_default_equality(type));
  Type *held = type_boxed_reference(type);
  if (held && type_is_system_type(held)) return universe_core_type(type->universe, "System.RuntimeType");
  return held ? held : type;
}
