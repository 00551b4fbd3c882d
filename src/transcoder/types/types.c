#include "types/types.h"

#include "types/universe.h"

const BasicType basic_types[ELEMENT_OBJECT + 1] = {
    [ELEMENT_VOID] = {"System.Void", "void", TYPE_VOID},
    [ELEMENT_BOOL] = {"System.Boolean", "bool", TYPE_UINT8},
    [ELEMENT_CHAR] = {"System.Char", "char", TYPE_CHAR},
    [ELEMENT_I1] = {"System.SByte", "sbyte", TYPE_INT8},
    [ELEMENT_U1] = {"System.Byte", "byte", TYPE_UINT8},
    [ELEMENT_I2] = {"System.Int16", "short", TYPE_INT16},
    [ELEMENT_U2] = {"System.UInt16", "ushort", TYPE_UINT16},
    [ELEMENT_I4] = {"System.Int32", "int", TYPE_INT32},
    [ELEMENT_U4] = {"System.UInt32", "uint", TYPE_UINT32},
    [ELEMENT_I8] = {"System.Int64", "long", TYPE_INT64},
    [ELEMENT_U8] = {"System.UInt64", "ulong", TYPE_UINT64},
    [ELEMENT_R4] = {"System.Single", "float", TYPE_FLOAT32},
    [ELEMENT_R8] = {"System.Double", "double", TYPE_FLOAT64},
    [ELEMENT_STRING] = {"System.String", "string", TYPE_CLASS},
    [ELEMENT_TYPED_REFERENCE] = {"System.TypedReference", "TypedReference", TYPE_STRUCT},
    [ELEMENT_I] = {"System.IntPtr", "nint", TYPE_INT64},
    [ELEMENT_U] = {"System.UIntPtr", "nuint", TYPE_UINT64},
    [ELEMENT_OBJECT] = {"System.Object", "object", TYPE_CLASS},
};

static TypeKind underlying_kind(Type *enumeration) {
  const Metadata *metadata = enumeration->assembly->metadata;
  TokenRange fields = metadata_list(metadata, enumeration->token, TYPE_FIELDS);
  for (Token field = fields.first; field < fields.end; field++) {
    if (metadata_cell(metadata, field, FIELD_FLAGS) & MEMBER_FLAG_STATIC) continue;
    Cursor signature = cursor_after(metadata_blob(metadata, field, FIELD_SIGNATURE), 1);
    uint8_t element = cursor_byte(&signature);
    if (element >= ELEMENT_BOOL && element <= ELEMENT_U8) return enumeration->universe->elements[element]->kind;
  }
  cursor_fail(&metadata->root, "an enum has no underlying type");
}

/* The name of the base decides, so that nothing has to be loaded. */
static TypeKind classify(Type *type) {
  for (int element = 0; element < COUNT_OF(basic_types) && type->assembly == type->universe->core; element++)
    if (type_is(type, basic_types[element].full_name)) return basic_types[element].kind;
  Token base = metadata_cell(type->assembly->metadata, type->token, TYPE_BASE);
  if (!TOKEN_ROW(base) || TOKEN_TABLE(base) == TABLE_TYPE_SPECIFICATION || type_is(type, "System.Enum"))
    return TYPE_CLASS;
  const char *base_name = assembly_type_name(type->assembly, base);
  type->is_enum = text_equal(base_name, "System.Enum");
  if (type->is_enum) return underlying_kind(type);
  if (text_equal(base_name, "System.ValueType")) return TYPE_STRUCT;
  return text_equal(base_name, "System.MulticastDelegate") ? TYPE_DELEGATE : TYPE_CLASS;
}

Type *type_definition(Assembly *assembly, Token token) {
  Universe *universe = assembly->universe;
  const uintptr_t key[] = {(uintptr_t)assembly, token};
  void **place = map_place(universe->arena, &universe->types, key, sizeof key);
  if (*place) return *place;
  const char *full_name = assembly_type_name(assembly, token);
  const TokenList *replacement = assembly->is_library ? map_get_text(&universe->replaced_types, full_name) : NULL;
  if (replacement) return *place = type_definition(universe->kernel_library, replacement->items[0]);
  Type *mirrored = assembly == universe->kernel_library ? universe_mirrored_type(universe, token) : NULL;
  if (mirrored) return mirrored;
  Type *type = NEW(universe->arena, Type);
  *type = (Type){.universe = universe, .assembly = assembly, .token = token, .full_name = full_name, .weight = 1};
  type->flags = metadata_cell(assembly->metadata, token, TYPE_FLAGS);
  type->name = metadata_string(assembly->metadata, token, TYPE_NAME);
  type->parameter_count = generic_parameter_count(assembly, token);
  type->kind = classify(type);
  return *place = type;
}

static void add_part(Type *type, const Type *part) {
  if (part->depth >= type->depth) type->depth = part->depth + 1;
  type->weight += part->weight;
  if (type->depth > MOST_GENERIC_DEPTH || type->weight > MOST_GENERIC_WEIGHT)
    diagnostics_fail(type->universe->diagnostics, DIAGNOSTIC_LIMIT, NULL,
                     "an instance of '%s' nests types more than %d deep or has more than %d parts", part->full_name,
                     MOST_GENERIC_DEPTH, MOST_GENERIC_WEIGHT);
}

Type *type_instantiate(Type *definition, TypeList arguments) {
  if (!arguments.count || !definition->token) return definition;
  Universe *universe = definition->universe;
  Type *type = type_definition(definition->assembly, definition->token);
  Type *prefix = type;
  /* Interning one argument at a time needs no key of variable size. */
  FOR_EACH (argument, arguments) {
    const uintptr_t key[] = {(uintptr_t)prefix, (uintptr_t)argument, TYPE_VARIABLE};
    void **place = map_place(universe->arena, &universe->types, key, sizeof key);
    if (!*place) {
      Type *instance = NEW(universe->arena, Type);
      *instance = (Type){.universe = universe,
                         .kind = type->kind,
                         .assembly = type->assembly,
                         .token = type->token,
                         .flags = type->flags,
                         .name = type->name,
                         .full_name = type->full_name,
                         .parameter_count = type->parameter_count,
                         .depth = prefix->depth,
                         .weight = prefix->weight,
                         .is_enum = type->is_enum};
      for (int i = 0; i <= argument_index; i++) LIST_PUSH(universe->arena, instance->arguments, arguments.items[i]);
      add_part(instance, argument);
      *place = instance;
    }
    prefix = *place;
  }
  return prefix;
}

Type *type_instantiate_with(Type *definition, Type *argument) {
  return type_instantiate(definition, (TypeList){&argument, 1, 1});
}

static Type *derive(Type *element, TypeKind kind, int rank) {
  Universe *universe = element->universe;
  const uintptr_t key[] = {(uintptr_t)element, (uintptr_t)rank, kind};
  void **place = map_place(universe->arena, &universe->types, key, sizeof key);
  if (*place) return *place;
  Type *type = NEW(universe->arena, Type);
  *type = (Type){
      .universe = universe, .kind = kind, .name = "", .full_name = "", .element = element, .rank = rank, .weight = 1};
  add_part(type, element);
  return *place = type;
}

Type *type_array_of(Type *element, int rank) {
  return derive(element, TYPE_ARRAY, rank);
}

Type *type_pointer_to(Type *element) {
  return derive(element, TYPE_POINTER, 0);
}

Type *type_function_pointer(Universe *universe) {
  return derive(universe->nothing, TYPE_POINTER, 1);
}

bool type_mentions_function_pointer(const Type *type) {
  FOR_EACH (argument, type->arguments)
    if (type_mentions_function_pointer(argument)) return true;
  return type->element &&
         (type == type_function_pointer(type->universe) || type_mentions_function_pointer(type->element));
}

Type *type_reference_to(Type *element) {
  return derive(element, TYPE_REFERENCE, 0);
}

Type *type_box_of(Type *value) {
  return derive(value, TYPE_CLASS, 0);
}

bool type_is_system_type(const Type *type) {
  return type_is(type, "System.Type");
}

bool type_needs_box(const Type *type) {
  return type->kind == TYPE_ARRAY || type->kind == TYPE_DELEGATE || type_is_system_type(type);
}

Type *type_array_box_of(Type *array) {
  Universe *universe = array->universe;
  if (array->rank == 1) return type_instantiate_with(universe_helper_type(universe, "VectorBox`1"), array->element);
  return type_instantiate(universe_helper_type(universe, "ArrayBox`2"),
                          (TypeList){(Type *[]){array, array->element}, 2, 2});
}

Type *type_reference_box_of(Type *type) {
  if (type->kind == TYPE_ARRAY) return type_array_box_of(type);
  const char *name = type->kind == TYPE_DELEGATE ? "DelegateBox`1" : "TypeBox`1";
  return type_instantiate_with(universe_helper_type(type->universe, name), type);
}

Type *type_boxed_array(Type *type) {
  if (!type->arguments.count || type->assembly != type->universe->kernel_library) return NULL;
  Type *argument = type->arguments.items[0];
  if (text_equal(type->name, "VectorBox`1")) return type_array_of(argument, 1);
  return text_equal(type->name, "ArrayBox`2") && argument->rank > 1 ? argument : NULL;
}

bool type_is_box_base(const Type *type) {
  return type_is(type, KERNEL_LIBRARY ".ArrayBox`1") || type_is(type, KERNEL_LIBRARY ".DelegateBox`1");
}

Type *type_boxed_reference(Type *type) {
  bool holds_argument = type_is(type, KERNEL_LIBRARY ".DelegateBox`1") || type_is(type, KERNEL_LIBRARY ".TypeBox`1");
  return holds_argument && type->arguments.count ? type->arguments.items[0] : type_boxed_array(type);
}

Type *type_placeholder(Universe *universe, TypeKind kind, const char *name, int number) {
  const char *key = text_format(universe->arena, "%s %d", name, number);
  void **place = map_place_text(universe->arena, &universe->types, key);
  if (*place) return *place;
  Type *type = NEW(universe->arena, Type);
  *type = (Type){.universe = universe, .kind = kind, .name = name, .full_name = name, .rank = number, .weight = 1};
  return *place = type;
}

Type *type_integer(const Universe *universe, int size, bool is_unsigned) {
  int element = size == 1   ? (is_unsigned ? ELEMENT_U1 : ELEMENT_I1)
                : size == 2 ? (is_unsigned ? ELEMENT_U2 : ELEMENT_I2)
                : size == 4 ? (is_unsigned ? ELEMENT_U4 : ELEMENT_I4)
                            : (is_unsigned ? ELEMENT_U8 : ELEMENT_I8);
  return universe->elements[element];
}

/* One of the types that C++ cannot tell from this one, the same for all of them. */
static Type *representative_of(Type *type) {
  Universe *universe = type->universe;
  if (type_is_address(type)) return type_pointer_to(representative_of(type->element));
  if (type->kind == TYPE_ARRAY) return type_array_of(representative_of(type->element), type->rank);
  if (type->kind == TYPE_DELEGATE) return type_placeholder(universe, TYPE_DELEGATE, "Delegate", 0);
  if (type->kind == TYPE_NULL || type_same_storage(type, universe->object)) return universe->object;
  if (!type_is_integer(type) || type->kind == TYPE_BOOL || type_is_bool_byte(type)) return type;
  return type->kind == TYPE_CHAR ? universe->elements[ELEMENT_CHAR]
                                 : type_integer(universe, type_scalar_size(type), type_is_unsigned(type));
}

Type *type_varying_of(Type *element) {
  return element->kind == TYPE_VOID ? element : derive(representative_of(element), TYPE_VARYING, 0);
}

Type *type_gang_storage_of(TypeKind kind, Type *element, int count) {
  return derive(element, kind, count);
}

Type *type_record_of(Type *class) {
  return derive(class, TYPE_RECORD, 0);
}

Type *type_new_gang_state(Universe *universe, const char *name) {
  Type *type = NEW(universe->arena, Type);
  *type = (Type){.universe = universe, .kind = TYPE_GANG_STATE, .name = name, .full_name = name, .has_fields = true};
  return type;
}

Type *type_of_lane(Type *type) {
  return type->kind == TYPE_VARYING ? type->element : type;
}

TypeList type_list_of(Type *type) {
  TypeList list = {0};
  LIST_PUSH(type->universe->arena, list, type);
  return list;
}

bool type_lists_equal(TypeList first, TypeList second) {
  if (first.count != second.count) return false;
  FOR_EACH (type, first)
    if (type != second.items[type_index]) return false;
  return true;
}

Scope type_scope(const Type *type) {
  return (Scope){.assembly = type->assembly, .type_arguments = type->arguments};
}

int generic_parameter_count(const Assembly *assembly, Token owner) {
  TokenRange rows = metadata_find(assembly->metadata, TABLE_GENERIC_PARAMETER, GENERIC_PARAMETER_OWNER, owner);
  return (int)(rows.end - rows.first);
}

bool type_is(const Type *type, const char *full_name) {
  return text_equal(type->full_name, full_name);
}

bool type_is_integer(const Type *type) {
  switch (type->kind) {
  case TYPE_BOOL:
  case TYPE_CHAR:
  case TYPE_INT8:
  case TYPE_UINT8:
  case TYPE_INT16:
  case TYPE_UINT16:
  case TYPE_INT32:
  case TYPE_UINT32:
  case TYPE_INT64:
  case TYPE_UINT64: return true;
  default: return false;
  }
}

bool type_is_bool_byte(const Type *type) {
  return type == type->universe->elements[ELEMENT_BOOL];
}

bool type_is_native_integer(const Type *type) {
  return type == type->universe->elements[ELEMENT_I] || type == type->universe->elements[ELEMENT_U];
}

bool type_has_twins(const Type *type) {
  return type_is_integer(type) && type->kind != TYPE_BOOL && type->kind != TYPE_CHAR && !type_is_bool_byte(type);
}

bool type_is_unsigned(const Type *type) {
  TypeKind kind = type->kind;
  return type_is_integer(type) && kind != TYPE_INT8 && kind != TYPE_INT16 && kind != TYPE_INT32 && kind != TYPE_INT64;
}

bool type_is_float(const Type *type) {
  return type->kind == TYPE_FLOAT32 || type->kind == TYPE_FLOAT64;
}

bool type_is_scalar(const Type *type) {
  return type_is_integer(type) || type_is_float(type);
}

bool type_is_address(const Type *type) {
  return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE;
}

bool type_is_value(const Type *type) {
  return type_is_scalar(type) || type->kind == TYPE_STRUCT;
}

bool type_is_nullable_reference(const Type *type) {
  return type->kind == TYPE_CLASS || type->kind == TYPE_ARRAY || type->kind == TYPE_DELEGATE || type->kind == TYPE_NULL;
}

bool type_is_mask(const Type *type) {
  return type->kind == TYPE_VARYING && type->element->kind == TYPE_BOOL;
}

bool type_is_for_gangs(const Type *type) {
  TypeKind kind = type->kind;
  return kind == TYPE_VARYING || kind == TYPE_INTERLEAVED || kind == TYPE_SEPARATE || kind == TYPE_RECORD ||
         kind == TYPE_GANG_STATE;
}

bool type_is_interface(const Type *type) {
  return type->flags & TYPE_FLAG_INTERFACE;
}

bool type_is_box(const Type *type) {
  return type->kind == TYPE_CLASS && type->element;
}

bool type_is_concrete(const Type *type) {
  return !(type->flags & (TYPE_FLAG_INTERFACE | TYPE_FLAG_ABSTRACT));
}

int type_variance(const Type *type, int index) {
  const Metadata *metadata = type->assembly->metadata;
  Token first = metadata_find(metadata, TABLE_GENERIC_PARAMETER, GENERIC_PARAMETER_OWNER, type->token).first;
  return (int)metadata_cell(metadata, first + (Token)index, GENERIC_PARAMETER_FLAGS) &
         (GENERIC_COVARIANT | GENERIC_CONTRAVARIANT);
}

/* A Func<string> is also a Func<object>, and an Action<object> an Action<string>. */
static bool has_variants(const Type *delegate) {
  FOR_EACH (argument, delegate->arguments) {
    int variance = type_is_nullable_reference(argument) ? type_variance(delegate, argument_index) : 0;
    if (variance == GENERIC_COVARIANT ? !type_is_exact(argument) : variance && argument != delegate->universe->object)
      return true;
  }
  return false;
}

bool type_is_final(const Type *type) {
  if (type->kind == TYPE_ARRAY) return type_is_final(type->element);
  if (type->kind == TYPE_DELEGATE) return !has_variants(type);
  return type->kind != TYPE_CLASS || type_is_box(type) || type->flags & TYPE_FLAG_SEALED;
}

bool type_is_exact(const Type *type) {
  if (type->kind != TYPE_ARRAY) return type_is_final(type);
  return !type_has_twins(type->element) && type_is_exact(type->element);
}

Type *type_find_part(Type *type, TypeKind kind) {
  if (type->kind == kind) return type;
  FOR_EACH (argument, type->arguments) {
    Type *part = type_find_part(argument, kind);
    if (part) return part;
  }
  return type->element ? type_find_part(type->element, kind) : NULL;
}

int type_scalar_size(const Type *type) {
  switch (type->kind) {
  case TYPE_BOOL:
  case TYPE_INT8:
  case TYPE_UINT8: return 1;
  case TYPE_CHAR:
  case TYPE_INT16:
  case TYPE_UINT16: return 2;
  case TYPE_INT32:
  case TYPE_UINT32:
  case TYPE_FLOAT32: return 4;
  default: return 8;
  }
}

static bool is_plain_object(const Type *type) {
  return type == type->universe->object || type_is_interface(type);
}

bool type_same_storage(const Type *first, const Type *second) {
  if (first == second) return true;
  if (type_is_address(first) && type_is_address(second)) return type_same_storage(first->element, second->element);
  if (first->kind != second->kind) return false;
  if (first->kind == TYPE_ARRAY || first->kind == TYPE_VARYING)
    return first->rank == second->rank && type_same_storage(first->element, second->element);
  return type_is_scalar(first) || first->kind == TYPE_DELEGATE || (is_plain_object(first) && is_plain_object(second));
}

bool type_is_span(const Type *type) {
  return type_is(type, "System.Span`1") || type_is(type, "System.ReadOnlySpan`1");
}
