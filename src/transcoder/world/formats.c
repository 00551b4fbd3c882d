/* formats.c: the dispatchers of deferred text, which choose by type how a value is logged, and how it is read back. */
#include "world/dispatch.h"

#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/stand_ins.h"
#include "types/text_effects.h"
#include "types/types.h"
#include "types/universe.h"

static bool host_can_format(Type *type) {
  return type_is_box(type) && type->element->assembly != type->universe->kernel_library &&
         !type_layout(type->element)->has_references && !type_text_has_effects(type->element);
}

bool formats_is_convertible(Type *type) {
  if (type_on_host(type) == type->universe->string) return true;
  return host_can_format(type) && (type->element->is_enum || type->element->assembly->is_framework) &&
         type_passes_test(type, universe_core_type(type->universe, "System.IConvertible"));
}

static Instruction *call_helper(Builder *builder, const char *holder, const char *name, Type *argument) {
  return build_call(builder, program_helper(builder->program, holder, name, argument),
                    builder->function->parameters.items);
}

/* It calls each ToString itself, since the virtual call would also have a case for every value that the host formats.
 */
static Instruction *format_object(Builder *builder, Type *type) {
  if (host_can_format(type)) return call_helper(builder, "Text", "FromBox", type->element);
  Program *program = builder->program;
  Instruction **given = builder->function->parameters.items;
  Method *declared = builder->function->method;
  if (!type_passes_test(type, declared->owner)) declared = type_find_method(builder->universe->object, "ToString", 0);
  Instruction *culture = build_call(builder, program_helper(program, "Holes", "Unmarked", NULL), &given[2]);
  return build_call(builder, program_function(program, program_override(program, type, declared)),
                    OPERANDS(given[0], given[1], culture));
}

static Instruction *format_item(Builder *builder, Type *type) {
  Function *function = builder->function;
  if (function->result != builder->universe->string) {
    Method *try_format = program_override(builder->program, type, function->method);
    return build_call(builder, program_function(builder->program, try_format), function->parameters.items);
  }
  return host_can_format(type) ? call_helper(builder, "Text", "FromBoxedItem", type->element)
                               : call_helper(builder, "Holes", "FromTryFormat", NULL);
}

/* .NET's own types give the same text either way. */
static bool needs_try_format(const Function *function, Type *type) {
  const Type *own = type_is_box(type) ? type->element : type;
  return !own->assembly->is_library && !own->is_enum &&
         (function->result == type->universe->string || !host_can_format(type));
}

void formats_build_choice(World *world, Builder *builder) {
  Function *function = builder->function;
  Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, function->parameters.items[0], NULL);
  bool is_item = type_is(function->subject, FORMAT_ITEM);
  TypeList types = world_objects_of(world, function->subject);
  FOR_EACH (type, types) {
    bool is_taken = is_item ? needs_try_format(function, type)
                            : function->subject == builder->universe->object || formats_is_convertible(type);
    if (!is_taken || !call_sites_allow(world, function, type)) continue;
    Block *otherwise = dispatch_open_case(builder, dispatch_has_type(builder, id, type));
    build_return(builder, is_item ? format_item(builder, type) : format_object(builder, type));
    builder->block = otherwise;
  }
  if (is_item)
    build_return(builder, build_constant(builder, function->result, 0));
  else
    dispatch_end_with_fault(builder, id);
}

void formats_build_spelling(World *world, Builder *builder) {
  Instruction **given = builder->function->parameters.items;
  Map done = {0};
  FOR_EACH (function, world->functions) {
    const Method *method = function->method;
    if (!method || !type_is_formatted_string(method->owner) || !method->arguments.count) continue;
    Type *logged = method->arguments.items[0];
    if (!map_add_pair(builder->function->arena, &done, logged, NULL)) continue;
    Block *otherwise = dispatch_open_case(builder, dispatch_has_type(builder, given[0], logged));
    build_return(builder,
                 build_call(builder, program_helper(builder->program, "Messages", "Spell", logged), given + 1));
    builder->block = otherwise;
  }
  dispatch_end_with_fault(builder, given[0]);
}
