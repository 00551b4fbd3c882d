#include "world/origins.h"

#include "types/hierarchy.h"
#include "types/members.h"
#include "world/dispatch.h"

enum { FINALIZER_IS_SUPPRESSED = 1 };

static Instruction *origin_word(Builder *builder, Instruction *object) {
  Program *program = builder->program;
  Field **field = (Field **)map_place_pair(program->arena, &program->origin_fields, object->type, NULL);
  if (!*field) {
    *field = NEW(program->arena, Field);
    **field = (Field){.owner = object->type, .name = "origin", .type = builder->universe->int64};
  }
  return build_field(builder, object, *field);
}

static bool has_unused_fields(const Program *program, Type *type) {
  for (; type; type = type_base(type)) {
    FieldList fields = type_fields(type);
    FOR_EACH (field, fields)
      if (!program_uses_field(program, field)) return true;
  }
  return false;
}

void origins_note_clone(World *world, Builder *builder, Instruction *clone, Instruction *original) {
  if (!world_has(world, SEEN_HOST, clone->type) || !has_unused_fields(world->program, clone->type)) return;
  Type *int64 = builder->universe->int64;
  Instruction *earlier = build(builder, OP_AND, int64, build_load(builder, origin_word(builder, original)),
                               build_constant(builder, int64, ~(int64_t)FINALIZER_IS_SUPPRESSED));
  Instruction *is_first = build_compare(builder, OP_EQUAL, earlier, build_constant(builder, int64, 0));
  build_store(builder, origin_word(builder, clone),
              build_select(builder, is_first, build_convert(builder, original, int64), earlier));
}

static bool has_users_finalizer(Type *type) {
  for (; type && type->token && !type->assembly->is_library; type = type_base(type))
    if (type_find_method(type, "Finalize", 0)) return true;
  return false;
}

void origins_build_suppression(World *world, Builder *builder) {
  Type *int64 = builder->universe->int64;
  Instruction *object = builder->function->parameters.items[0];
  FOR_EACH (type, world->objects) {
    if (!has_users_finalizer(type)) continue;
    build_guard(builder, OP_CHECK_NULL, object, NULL);
    Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, object, NULL);
    Block *otherwise = dispatch_open_case(builder, dispatch_has_type(builder, id, type));
    Instruction *word = origin_word(builder, build_convert(builder, object, type));
    build_store(builder, word,
                build(builder, OP_OR, int64, build_load(builder, word),
                      build_constant(builder, int64, FINALIZER_IS_SUPPRESSED)));
    build_return(builder, NULL);
    builder->block = otherwise;
  }
  build_return(builder, NULL);
}
