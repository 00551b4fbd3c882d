#include "world/resumption.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "passes/passes.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "world/run_ahead.h"

#include <hybridizer/launch.h>

enum { LEAST_ALIGNMENT = 16 };

typedef struct {
  Block *block; /* at whose start the method goes on */
  Block *check; /* at whose start it gives way: the same, or the next after a loop's test, which is then made again */
  InstructionList live; /* the block's phis, and then what is live at its start */
  int phi_count;
} Point;

typedef struct {
  Arena *arena;
  Function *kernel;
  LIST(Point *) points;
  Map point_at;            /* from a block */
  InstructionList storage; /* slots, and allocations on the stack */
  Map slots;               /* from a value to its slot, and from the pair (phi, phi) to that of its incoming value */
} Resumption;

static bool has_stage(const Block *block) {
  FOR_EACH_INSTRUCTION (instruction, block)
    if (instruction_is_stage(instruction)) return true;
  return false;
}

/* Without passing the header of a time loop, which is a point in any case. */
static bool leads_to_stage(Arena *arena, Block *from) {
  Map seen = {0};
  BlockList blocks = {0};
  LIST_PUSH(arena, blocks, from);
  FOR_EACH (block, blocks) {
    if (block_starts_time_loop(block)) continue;
    if (has_stage(block)) return true;
    FOR_EACH (successor, block->successors)
      if (map_add_pair(arena, &seen, successor, NULL)) LIST_PUSH(arena, blocks, successor);
  }
  return false;
}

/* Moves all from `first` on to a new block, and leaves its own without an end. */
static Block *split_at(Instruction *first) {
  Block *rest = block_new(first->block->function);
  block_move_tail(first, rest);
  return rest;
}

/* Where the loop goes on, if its header only tests whether it does. A check there leaves it a `for`. */
static Block *body_after_test(const Block *header) {
  FOR_EACH_INSTRUCTION (instruction, header)
    if (instruction_effects(instruction) & ~(EFFECT_READS | EFFECT_FAULTS | EFFECT_THREAD)) return NULL;
  if (header->last->op != OP_BRANCH) return NULL;
  bool stays = block_is_in_loop(SUCCESSOR(header, 0), header);
  return stays == block_is_in_loop(SUCCESSOR(header, 1), header) ? NULL : SUCCESSOR(header, !stays);
}

static void add_point(Resumption *resumption, Block *block) {
  void **place = map_place_pair(resumption->arena, &resumption->point_at, block, NULL);
  if (*place) return;
  Point *point = *place = NEW(resumption->arena, Point);
  point->block = point->check = block;
  for (Instruction *phi = block->first; phi->op == OP_PHI; phi = phi->next)
    LIST_PUSH(resumption->arena, point->live, phi);
  point->phi_count = point->live.count;
  LIST_PUSH(resumption->arena, resumption->points, point);
}

static void find_points(Resumption *resumption) {
  Function *kernel = resumption->kernel;
  InstructionList stages = {0};
  FOR_EACH_IN_FUNCTION (stage, kernel)
    if (instruction_is_stage(stage)) LIST_PUSH(resumption->arena, stages, stage);
  FOR_EACH (stage, stages) {
    Block *rest = split_at(stage->next);
    Builder builder = builder_at_end(stage->block);
    build_jump(&builder, rest);
  }
  function_find_loops(kernel);
  FOR_EACH_BLOCK (block, kernel)
    if (block_starts_time_loop(block)) add_point(resumption, block);
  FOR_EACH (stage, stages) {
    /* The versions of a loop share the point where they meet. */
    Block *block = SUCCESSOR(stage->block, 0);
    while (!has_stage(block) && block->last->op == OP_JUMP && SUCCESSOR(block, 0)->index > block->index &&
           SUCCESSOR(block, 0)->loop != SUCCESSOR(block, 0))
      block = SUCCESSOR(block, 0);
    if (leads_to_stage(resumption->arena, block)) add_point(resumption, block);
  }
  FOR_EACH (point, resumption->points) {
    Block *body = block_starts_time_loop(point->block) ? body_after_test(point->block) : NULL;
    if (body) point->check = block_insert_on_edge(point->block, body);
  }
}

static Block *block_of_use(const Instruction *user, int operand) {
  return user->op == OP_PHI ? user->block->predecessors.items[operand] : user->block;
}

/* Walks back from a use to the definition. */
static void mark_live(Resumption *resumption, Map *seen, Instruction *value, Block *use) {
  BlockList blocks = {0};
  LIST_PUSH(resumption->arena, blocks, use);
  FOR_EACH (block, blocks) {
    if (block == value->block || !map_add_pair(resumption->arena, seen, block, value)) continue;
    Point *point = map_get_pair(&resumption->point_at, block, NULL);
    if (point) LIST_PUSH(resumption->arena, point->live, value);
    FOR_EACH (predecessor, block->predecessors) LIST_PUSH(resumption->arena, blocks, predecessor);
  }
}

static void find_state(Resumption *resumption) {
  Map seen = {0};
  FOR_EACH_IN_FUNCTION (user, resumption->kernel) {
    if (user->flags & FLAG_ON_STACK) LIST_PUSH(resumption->arena, resumption->storage, user);
    FOR_EACH (operand, user->operands) {
      if (!instruction_is_floating(operand))
        mark_live(resumption, &seen, operand, block_of_use(user, operand_index));
      else if (operand->op == OP_SLOT && map_add_pair(resumption->arena, &seen, operand, NULL))
        LIST_PUSH(resumption->arena, resumption->storage, operand);
    }
  }
}

/* Gives the offset of `count` of them at the frame's `end`, which it moves on. */
static int64_t reserve(int64_t *end, Type *type, int64_t count) {
  const Layout *layout = type_layout(type);
  int alignment = layout->alignment > LEAST_ALIGNMENT ? layout->alignment : LEAST_ALIGNMENT;
  int64_t offset = (*end + alignment - 1) / alignment * alignment;
  *end = offset + layout->size * count;
  return offset;
}

static int64_t reserve_storage(int64_t *end, const Instruction *storage) {
  int64_t count = storage->op == OP_SLOT && storage->integer ? storage->integer : 1;
  FOR_EACH (length, storage->operands) count *= length->integer ? length->integer : 1;
  if (storage->op != OP_NEW_OBJECT) return reserve(end, storage->type->element, count);
  /* Only the emitter lays objects out, so this is room for a header and for each field by itself. */
  int64_t offset = reserve(end, storage->type, 1);
  for (Type *type = storage->type; type; type = type_base(type)) {
    FieldList fields = type_fields(type);
    FOR_EACH (field, fields) reserve(end, field->type, 1);
  }
  return offset;
}

static bool fits_frame(const Resumption *resumption) {
  int64_t storage_end = 0;
  FOR_EACH (storage, resumption->storage) reserve_storage(&storage_end, storage);
  FOR_EACH (point, resumption->points) {
    int64_t end = storage_end;
    FOR_EACH (value, point->live) reserve(&end, value->type, 1);
    if (end > HYB_FRAME_BYTES - HYB_RESULT_BYTES) return false;
  }
  return true;
}

static Instruction *slot_of(Resumption *resumption, Instruction *value, bool is_incoming) {
  void **slot = map_place_pair(resumption->arena, &resumption->slots, value, is_incoming ? value : NULL);
  if (!*slot) {
    Builder builder = builder_at_end(resumption->kernel->blocks.items[0]);
    *slot = build_slot(&builder, value->type, NULL);
    ((Instruction *)*slot)->variable = value->variable;
  }
  return *slot;
}

/* Afterwards only slots carry values from block to block, so edges can be added at will. */
static void leave_ssa(Resumption *resumption) {
  InstructionList all = {0};
  FOR_EACH_IN_FUNCTION (instruction, resumption->kernel) LIST_PUSH(resumption->arena, all, instruction);
  FOR_EACH (user, all) {
    FOR_EACH (operand, user->operands) {
      Block *block = block_of_use(user, operand_index);
      Builder builder = builder_before(user->op == OP_PHI ? block->last : user);
      if (!instruction_is_floating(operand) && operand->block != block)
        OPERAND(user, operand_index) = build_load(&builder, slot_of(resumption, operand, false));
      if (user->op == OP_PHI) build_store(&builder, slot_of(resumption, user, true), OPERAND(user, operand_index));
    }
  }
  FOR_EACH (value, all) {
    Instruction *slot = map_get_pair(&resumption->slots, value, NULL);
    Builder builder = builder_before(value->next ? value->next : value);
    if (slot) build_store(&builder, slot, value);
    if (value->op != OP_PHI) continue;
    value->op = OP_LOAD;
    value->operands.count = 0;
    build_add_operand(&builder, value, slot_of(resumption, value, true));
  }
}

static Instruction *build_in_frame(Builder *builder, Type *address, int64_t offset) {
  return build_intrinsic(builder, INTRINSIC_IN_FRAME, address, OPERANDS(build_int32(builder, offset)));
}

/* Gives the end of the storage. */
static int64_t move_storage(const Resumption *resumption) {
  Builder builder = builder_before(resumption->kernel->blocks.items[0]->first);
  int64_t end = 0;
  FOR_EACH (storage, resumption->storage) {
    int64_t offset = reserve_storage(&end, storage);
    if (storage->op == OP_SLOT) {
      Instruction *address = build_in_frame(&builder, storage->type, offset);
      address->variable = storage->text ? storage : storage->variable;
      instruction_replace(storage, address);
    } else {
      storage->integer = 1 + offset;
    }
  }
  return end;
}

/* Has `block` start with a branch. The caller builds the condition there, and gets what was in the block. */
static Block *open_branch(Block *block, Builder *builder) {
  Block *rest = split_at(block->first);
  *builder = builder_at_end(block);
  builder->position = rest->last->position;
  return rest;
}

/* Adds the way out at the point, and gives the block that restores what it saves. */
static Block *add_exit(Resumption *resumption, const Point *point, int number, int64_t end) {
  Builder check, save = builder_at_end(block_new(resumption->kernel));
  Builder restore = builder_at_end(block_new(resumption->kernel));
  Block *rest = open_branch(point->check, &check);
  build_branch(&check, build_intrinsic(&check, INTRINSIC_SLICE_IS_OVER, check.universe->boolean, OPERANDS(NULL)),
               save.block, rest);
  FOR_EACH (value, point->live) {
    Instruction *slot = slot_of(resumption, value, value_index < point->phi_count);
    int64_t offset = reserve(&end, value->type, 1);
    build_store(&save, build_in_frame(&save, slot->type, offset), build_load(&save, slot));
    build_store(&restore, slot, build_load(&restore, build_in_frame(&restore, slot->type, offset)));
  }
  build_intrinsic(&save, INTRINSIC_GIVE_WAY, NULL, OPERANDS(build_int32(&save, number)));
  build(&save, OP_UNREACHABLE, point->check->last->type, NULL, NULL);
  return restore.block;
}

/* `wanted` is the slot of the point that is yet to be reached, or 0. */
static void add_way_back(const Point *point, int number, Block *restore, Instruction *wanted, Block *start) {
  Builder builder = builder_at_end(restore);
  build_store(&builder, wanted, build_int32(&builder, 0));
  build_jump(&builder, point->block);
  Block *loop = point->block->loop == point->block ? point->block->outer_loop : point->block->loop;
  for (Block *target = restore; target != start; loop = loop ? loop->outer_loop : NULL) {
    Block *from = loop ? loop : start, *rest = open_branch(from, &builder);
    build_branch(&builder,
                 build_compare(&builder, OP_EQUAL, build_load(&builder, wanted), build_int32(&builder, number)), target,
                 rest);
    target = from;
  }
}

static void add_points(Resumption *resumption) {
  Function *kernel = resumption->kernel;
  leave_ssa(resumption);
  Builder builder;
  Block *start = open_branch(kernel->blocks.items[0], &builder);
  Instruction *wanted = build_slot(&builder, builder.universe->int32, "resume_at");
  build_store(&builder, wanted,
              build_intrinsic(&builder, INTRINSIC_RESUME_POINT, wanted->type->element, OPERANDS(NULL)));
  build_jump(&builder, start);
  int64_t end = move_storage(resumption);
  BlockList restores = {0};
  FOR_EACH (point, resumption->points)
    LIST_PUSH(resumption->arena, restores, add_exit(resumption, point, point_index + 1, end));
  FOR_EACH (point, resumption->points) add_way_back(point, point_index + 1, restores.items[point_index], wanted, start);
}

bool resumption_add(Function *kernel) {
  Resumption resumption = {.arena = arena_open_scratch(kernel->arena), .kernel = kernel};
  function_find_users(kernel);
  find_points(&resumption);
  find_state(&resumption);
  bool fits = fits_frame(&resumption);
  if (fits && resumption.points.count) add_points(&resumption);
  arena_close_scratch(resumption.arena);
  do {
    function_order_blocks(kernel);
  } while (promote_slots(kernel) || simplify_graph(kernel) || remove_dead_code(kernel));
  function_find_users(kernel);
  return fits;
}
