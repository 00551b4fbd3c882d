#include "ir/host_statics.h"

#include "types/types.h"

#include <hybridizer/constructors.h>

bool field_is_host_static(const Field *field) {
  return field->name[0] == '.';
}

static Field *field_for(Program *program, const void *subject, Field model) {
  Field **field = (Field **)map_place_pair(program->arena, &program->host_statics, subject, NULL);
  if (*field) return *field;
  *field = NEW(program->arena, Field);
  **field = model;
  (*field)->flags = MEMBER_FLAG_STATIC;
  return *field;
}

static Instruction *load_static(Builder *builder, Field *field) {
  Instruction *address = build_draft(builder, OP_STATIC, type_reference_to(field->type), NULL, NULL);
  address->field = field;
  return build_load(builder, address);
}

Field *host_static_of_constructor(Program *program, Type *owner) {
  return field_for(program, owner, (Field){.owner = owner, .name = ".cctor", .type = program->universe->int32});
}

void build_constructor_check(Builder *builder, Type *owner) {
  Instruction *state = load_static(builder, host_static_of_constructor(builder->program, owner));
  Instruction *has_run = build_compare(builder, OP_EQUAL, state, build_int32(builder, HYB_CONSTRUCTOR_HAS_RUN));
  /* It stays when checks are off. */
  Instruction *check = build_draft(builder, OP_CHECK, NULL, has_run, build_type_constant(builder, owner));
  build_add_operand(builder, check, state);
  check->integer = HYB_FAULT_STATIC_CONSTRUCTOR;
  build_finish(builder, check);
}

Type *constructor_checked_by(const Instruction *instruction) {
  bool is_check = instruction->op == OP_CHECK && instruction->integer == HYB_FAULT_STATIC_CONSTRUCTOR;
  return is_check ? OPERAND(instruction, 1)->subject : NULL;
}

Instruction *build_function_pointer(Builder *builder, Function *target, Type *kind) {
  Program *program = builder->program;
  Universe *universe = builder->universe;
  Field *rest =
      field_for(program, target, (Field){.owner = universe->object, .name = ".method", .type = universe->int64});
  *map_place_pair(program->arena, &program->host_statics, NULL, rest) = target;
  Instruction *id = build_draft(builder, OP_METHOD_CONSTANT, universe->int32, NULL, NULL);
  id->callee = target;
  id->subject = kind;
  Instruction *wide_id = build_convert(builder, id, universe->int64);
  return build(builder, OP_ADD, universe->int64, load_static(builder, rest), wide_id);
}

Instruction *build_type_table(Builder *builder, const char *method, Type *answer) {
  Program *program = builder->program;
  const char *name = text_format(program->arena, ".Type.%s", method);
  void **key = map_place_text(program->arena, &program->host_statics, name);
  if (!*key) *key = (void *)name;
  Field model = {.owner = builder->universe->object, .name = name, .type = type_array_of(answer, 1)};
  return load_static(builder, field_for(program, *key, model));
}

Function *host_static_target(const Program *program, const Field *field) {
  return map_get_pair(&program->host_statics, NULL, field);
}
