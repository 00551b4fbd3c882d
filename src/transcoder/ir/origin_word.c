#include "ir/origin_word.h"

#include "types/hierarchy.h"
#include "types/members.h"

bool type_has_users_finalizer(Type *type) {
  for (; type && type->token && !type->assembly->is_library; type = type_base(type))
    if (type_find_method(type, "Finalize", 0)) return true;
  return false;
}

Instruction *origin_word_address(Builder *builder, Instruction *object) {
  Program *program = builder->program;
  Field **field = (Field **)map_place_pair(program->arena, &program->origin_fields, object->type, NULL);
  if (!*field) {
    *field = NEW(program->arena, Field);
    **field = (Field){.owner = object->type, .name = "origin", .type = builder->universe->int64};
  }
  return build_field(builder, object, *field);
}

void origin_word_set(Builder *builder, Instruction *object, int flag) {
  Type *int64 = builder->universe->int64;
  Instruction *word = origin_word_address(builder, object);
  build_store(builder, word,
              build(builder, OP_OR, int64, build_load(builder, word), build_constant(builder, int64, flag)));
}

void origin_word_note_made(Builder *builder, Instruction *object) {
  if (type_has_users_finalizer(object->type)) origin_word_set(builder, object, ORIGIN_IS_MADE);
}
