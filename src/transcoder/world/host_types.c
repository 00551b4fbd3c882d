/* host_types.c: the types whose values the host can put where a kernel finds them. */
#include "world/world.h"

#include "types/attributes.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/stand_ins.h"
#include "types/types.h"
#include "types/universe.h"
#include "world/factories.h"
#include "world/host_reach.h"

#include <string.h>

static void add_host_type(World *world, Type *type) {
  if (world_add(world, SEEN_HOST, type)) LIST_PUSH(world->program->arena, world->program->host_types, type);
}

static void add_candidate(World *world, Type *place, Type *type) {
  if (type->kind == TYPE_DELEGATE || !type_is_concrete(type) || !type_is_assignable(type, place) ||
      type_is(type, "System.Nullable`1"))
    return;
  if (type_is_value(type) && attributes_has(type->assembly, type->token, COMPILER_ATTRIBUTE("IsByRefLike"))) return;
  add_host_type(world, type);
  world_add_object(world, type_is_value(type) ? type_box_of(type) : type);
  if (type_is_value(type)) world_add_host_place(world, type);
}

void world_add_tested_type(World *world, Type *type) {
  for (int i = 0; i < world->open_types.count; i++) add_candidate(world, world->open_types.items[i], type);
}

static void add_subclasses(World *world, Type *place) {
  Universe *universe = place->universe;
  FOR_EACH (type, world->host->types) {
    bool is_hidden = type->name[0] == '<' || (type->assembly->is_library && !type->is_enum);
    if (!is_hidden || place != universe->object) add_candidate(world, place, type);
  }
  FOR_EACH (type, world->host->registered) add_candidate(world, place, type);
  TypeList products = factories_find_products(world->host, place);
  FOR_EACH (type, products) add_candidate(world, place, type);
  FOR_EACH (array, world->host->arrays)
    if (type_is(place, "System.Array")) add_candidate(world, place, type_array_box_of(array));
  /* A Circle[] is also a sequence of shapes. */
  if (place->arguments.count != 1 || !type_is_interface(place) || !place->assembly->is_library) return;
  FOR_EACH (array, world->host->arrays) {
    bool is_users = array->element->kind == TYPE_CLASS && !array->element->assembly->is_library;
    if (is_users && type_is_assignable(array, place)) add_candidate(world, place, type_array_box_of(array));
  }
}

/* The comparers that .NET's collections pick by themselves. */
static const char *const hidden_comparers[] = {
    "System.Collections.Generic.GenericComparer`1",
    "System.Collections.Generic.GenericEqualityComparer`1",
    "System.Collections.Generic.NonRandomizedStringEqualityComparer+OrdinalComparer",
    "System.Collections.Generic.NonRandomizedStringEqualityComparer+OrdinalIgnoreCaseComparer",
    "System.Collections.Generic.StringEqualityComparer",
    "System.OrdinalCaseSensitiveComparer",
    "System.OrdinalIgnoreCaseComparer",
};

static void add_comparers(World *world, Type *place) {
  Universe *universe = place->universe;
  Type *item = place->arguments.items[0];
  bool is_equality = strstr(place->name, "Equality");
  const char *needed = is_equality ? "System.IEquatable`1" : "System.IComparable`1";
  if (!strstr(place->name, "Comparer")) return;
  if (!type_is_assignable(item, type_instantiate_with(universe_core_type(universe, needed), item))) {
    /* Tables keep no default comparer for values, and only what is IComparable has a default order. */
    bool is_kept = is_equality ? item->kind == TYPE_CLASS
                               : type_is(item, "System.Nullable`1") ||
                                     type_is_assignable(item, universe_core_type(universe, "System.IComparable"));
    if (is_kept) add_candidate(world, place, type_default_comparer(item, is_equality));
    return;
  }
  for (int i = 0; i < COUNT_OF(hidden_comparers); i++) {
    Type *comparer = assembly_find_type(universe->core, hidden_comparers[i]);
    if (comparer)
      add_candidate(world, place, strchr(comparer->name, '`') ? type_instantiate_with(comparer, item) : comparer);
  }
}

/* A nested class of .NET, such as the generator inside Random, has its subclasses beside it. */
static void add_siblings(World *world, Type *place) {
  const Metadata *metadata = place->assembly->metadata;
  TokenRange own = metadata_find(metadata, TABLE_NESTED_TYPE, NESTED_TYPE_INNER, place->token),
             all = metadata_all(metadata, TABLE_NESTED_TYPE);
  for (Token row = all.first; own.first < own.end && row < all.end; row++) {
    Token inner = metadata_cell(metadata, row, NESTED_TYPE_INNER);
    if (metadata_cell(metadata, row, NESTED_TYPE_OUTER) == metadata_cell(metadata, own.first, NESTED_TYPE_OUTER) &&
        generic_parameter_count(place->assembly, inner) == place->arguments.count)
      add_candidate(world, place, type_instantiate(type_definition(place->assembly, inner), place->arguments));
  }
}

/* Places, and the classes that .NET puts in them. */
static const char *const usual_classes[][2] = {
    {"System.IFormatProvider", "System.Globalization.CultureInfo"},
    {"System.Globalization.Calendar", "System.Globalization.GregorianCalendar"},
    {"System.Text.EncoderFallback", "System.Text.EncoderExceptionFallback"},
    {"System.Text.EncoderFallback", "System.Text.EncoderReplacementFallback"},
    {"System.Text.DecoderFallback", "System.Text.DecoderExceptionFallback"},
    {"System.Text.DecoderFallback", "System.Text.DecoderReplacementFallback"},
    {"System.Text.RegularExpressions.RegexRunnerFactory", "System.Text.RegularExpressions.RegexInterpreterFactory"},
};

/* What the host can have without ever naming it. */
static void add_implied_classes(World *world, Type *place) {
  Universe *universe = place->universe;
  if (place->assembly->is_library) add_siblings(world, place);
  if (place->arguments.count == 1) add_comparers(world, place);
  for (int i = 0; i < COUNT_OF(usual_classes); i++)
    if (type_is(place, usual_classes[i][0]))
      add_candidate(world, place, assembly_find_type(place->assembly, usual_classes[i][1]));
  for (int element = ELEMENT_BOOL; element <= ELEMENT_STRING; element++) {
    add_candidate(world, place, universe->elements[element]);
    if (place == universe->object)
      add_candidate(world, place, type_array_box_of(type_array_of(universe->elements[element], 1)));
  }
  if (place->arguments.count != 1 || !type_is_interface(place)) return;
  add_candidate(world, place, type_array_box_of(type_array_of(place->arguments.items[0], 1)));
  add_candidate(world, place,
                type_instantiate(universe_core_type(universe, "System.Collections.Generic.List`1"), place->arguments));
}

static void add_delegates(World *world, Type *place) {
  Program *program = world->program;
  FOR_EACH (made, world->host->combined) {
    if (!type_is_assignable(made.type, place) || !host_may_run(world->host, made.maker)) continue;
    Function *function = program_invoke_all(program, made.type);
    world_add_delegate_target(world, (DelegateTarget){function, made.type, true});
    world_add_host_place(world, function->parameters.items[0]->type);
  }
  FOR_EACH (made, world->host->delegates) {
    if (!type_is_assignable(made.type, place) || !host_may_run(world->host, made.maker)) continue;
    MethodList methods = host_code_targets(program->arena, world->host, made);
    FOR_EACH (method, methods) {
      Function *function = program_function(program, method);
      world_add_delegate_target(world, (DelegateTarget){function, made.type, true});
      if (!target_takes_object(function, program_delegate_call(program, made.type))) continue;
      Type *target = function->parameters.items[0]->type;
      world_add_host_place(world, target);
      if (type_needs_box(target)) add_candidate(world, program->universe->object, type_reference_box_of(target));
      if (target->kind == TYPE_REFERENCE) add_candidate(world, program->universe->object, method->owner);
    }
  }
}

void world_add_host_place(World *world, Type *type) {
  if (!world_add(world, SEEN_PLACE, type)) return;
  add_host_type(world, type);
  class_flow_add_unknown_parts(&world->flow, type);
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_REFERENCE) world_add_host_place(world, type->element);
  if (type->kind == TYPE_DELEGATE) LIST_PUSH(world->program->arena, world->delegate_types, type);
  FieldList fields = type->kind == TYPE_STRUCT ? type_fields(type) : (FieldList){0};
  FOR_EACH (field, fields) world_add_host_place(world, field->type);
  /* A System.Type crosses as a number. */
  if (type->kind != TYPE_CLASS || type_is(type, "System.Type")) return;
  add_candidate(world, type, type);
  if (type_is_final(type)) return;
  LIST_PUSH(world->program->arena, world->open_types, type);
  add_implied_classes(world, type);
}

void world_add_static(World *world, Field *field) {
  /* Each call without its `params` takes Array.Empty<object>(), which would let the host pass any object. */
  if (type_is(field->owner, "System.Array+EmptyArray`1") && field->type->element->kind == TYPE_CLASS) {
    add_host_type(world, field->type);
    add_host_type(world, field->type->element);
    return;
  }
  world_add_host_place(world, field->type);
  class_flow_add_unknown_field(&world->flow, field);
}

/* The host's box gets the id that a kernel's has, so what it holds must cross like any other value of the host's. */
static void add_made_boxes(World *world, Type *place) {
  FOR_EACH (object, world->objects) {
    Type *held = type_is_box(object) ? object->element : type_boxed_reference(object);
    if (held && held->assembly != place->universe->kernel_library)
      add_candidate(world, place, type_is_box(object) ? held : object);
  }
}

/* A package's class that the program never makes is a case all the same, since reflection may make it. But its
 * delegates would bring in every method of their type. */
static void add_host_field(World *world, const Type *object, Field *field) {
  if (field->type->kind == TYPE_DELEGATE && !host_may_make(world->host, object)) {
    add_host_type(world, field->type);
    return;
  }
  world_add_host_place(world, field->type);
  class_flow_add_unknown_field(&world->flow, field);
}

void world_follow_host_fields(World *world) {
  Program *program = world->program;
  if (world->open_types.count || world->delegate_types.count) host_code_scan(world->host);
  FOR_EACH (type, world->open_types) {
    add_subclasses(world, type);
    add_made_boxes(world, type);
  }
  FOR_EACH (type, world->delegate_types) add_delegates(world, type);
  FOR_EACH (type, program->host_types) {
    /* The runtime fills these in whether or not a kernel reads them. */
    bool is_fixed = type_boxed_reference(type) || type == program->universe->string;
    for (Type *owner = type; owner && type->kind == TYPE_CLASS; owner = type_base(owner)) {
      if (text_starts_with(owner->full_name, "System.Collections."))
        host_code_scan_constructors(world->host, owner, ".ctor");
      /* A Map or a Set gets its comparer from the empty one. */
      if (text_starts_with(owner->full_name, "Microsoft.FSharp.Collections."))
        host_code_scan_constructors(world->host, owner, ".cctor");
      FieldList fields = type_fields(owner);
      FOR_EACH (field, fields) {
        if (is_fixed || (field_index < 2 && type_is(owner, OUR_NAMESPACE ".ResidentArrayGeneric`1")))
          map_add_pair(program->arena, &program->used_fields, field, NULL);
        if (program_uses_field(program, field)) add_host_field(world, type, field);
      }
    }
  }
}
