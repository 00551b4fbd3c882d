#include "world/origins.h"

#include "ir/origin_word.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "world/dispatch.h"

static bool has_unused_fields(const Program *program, Type *type) {
  for (; type; type = type_base(type)) {
    FieldList fields = type_fields(type);
    FOR_EACH (field, fields)
      if (!program_uses_field(program, field)) return true;
  }
  return false;
}

static void note_original(Builder *builder, Instruction *clone, Instruction *original) {
  Type *int64 = builder->universe->int64;
  Instruction *earlier = build(builder, OP_AND, int64, build_load(builder, origin_word_address(builder, original)),
                               build_constant(builder, int64, ~(int64_t)ORIGIN_FLAGS));
  Instruction *is_first = build_compare(builder, OP_EQUAL, earlier, build_constant(builder, int64, 0));
  build_store(builder, origin_word_address(builder, clone),
              build_select(builder, is_first, build_convert(builder, original, int64), earlier));
}

void origins_note_clone(World *world, Builder *builder, Instruction *clone, Instruction *original) {
  if (world_has(world, SEEN_HOST, clone->type) && has_unused_fields(world->program, clone->type))
    note_original(builder, clone, original);
  origin_word_note_made(builder, clone);
}

void origins_build_suppression(World *world, Builder *builder) {
  Type *int64 = builder->universe->int64;
  Instruction *object = builder->function->parameters.items[0];
  FOR_EACH (type, world->objects) {
    if (!type_has_users_finalizer(type)) continue;
    build_guard(builder, OP_CHECK_NULL, object, NULL);
    Instruction *id = build(builder, OP_TYPE_ID, builder->universe->int32, object, NULL);
    Block *otherwise = dispatch_open_case(builder, dispatch_has_type(builder, id, type));
    Instruction *exact = build_convert(builder, object, type);
    Block *is_made = dispatch_open_case(builder, build_compare(builder, OP_EQUAL,
                                                               build_load(builder, origin_word_address(builder, exact)),
                                                               build_constant(builder, int64, 0)));
    build_refusal(builder, "A kernel cannot suppress the finalizer of an object that the host made.");
    builder->block = is_made;
    origin_word_set(builder, exact, ORIGIN_IS_SUPPRESSED);
    build_return(builder, NULL);
    builder->block = otherwise;
  }
  build_return(builder, NULL);
}
