#include "world/garbage.h"

#include "analysis/call_graph.h"
#include "analysis/effects.h"
#include "analysis/published.h"
#include "analysis/usage.h"
#include "ir/control.h"
#include "ir/graph.h"
#include "ir/verify.h"
#include "passes/cold_code.h"
#include "passes/passes.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

/* A root is copied for each collection, so larger storage moves to the heap. */
enum { MOST_ROOT_BYTES = 256, ROUNDS_WORDS = 7 };

/* What a call of a function may do, with its callees. */
typedef struct {
  bool is_hot;          /* a kernel comes to it otherwise than on its way to an exception */
  bool litters;         /* leave something in the thread's arena */
  bool discards;        /* more than the old buffers of its arguments, which take less than their new ones */
  bool stores_pointers; /* in memory that was there before the call */
  bool collects;        /* collect while some of its allocations may be in its caller's storage */
  bool has_rounds;      /* a loop that litters, in its own body */
  bool has_collection;  /* in its own body */
} Summary;

static Summary *summary_of(const Function *function) {
  return function->scratch;
}

static bool has_pointers(const Instruction *value) {
  return type_layout(value->type)->has_pointers;
}

static bool is_own_call(const Instruction *instruction) {
  return instruction_is_call(instruction) && !(instruction->flags & FLAG_DISTRIBUTED);
}

static bool litters(const Instruction *instruction) {
  if (instruction->block->last->op == OP_THROW) return false;
  /* A shared loop may get a nursery. */
  if (instruction->flags & FLAG_DISTRIBUTED)
    return instruction->flags & FLAG_ESCAPES && instruction->block->function->entry->mode == HYB_MODE_STAGED;
  if (instruction_is_call(instruction)) return summary_of(instruction->callee)->litters;
  return instruction_is_allocation(instruction) && !(instruction->flags & FLAG_ON_STACK);
}

/* .NET's collections and builders double their buffers in these. */
static bool is_growth(const Function *function) {
  const Method *method = function->is_library ? function->method : NULL;
  return method &&
         (text_starts_with(method->name, "Grow") || (text_equal(method->name, "Resize") && method->signature.has_this));
}

/* Whether it litters otherwise than by growing what was there before the loop, or without a loop before the call.
 * .NET's code starts a builder ahead of the loop that fills it. */
static bool discards(const Instruction *instruction, const Block *loop) {
  if (!litters(instruction)) return false;
  if (instruction->op != OP_CALL || summary_of(instruction->callee)->discards) return true;
  FOR_EACH (operand, instruction->operands) {
    /* What grows is the first argument, or one that is passed by reference. */
    if (!has_pointers(operand) || (operand_index && !type_is_address(operand->type))) continue;
    const Instruction *root = instruction_address_root(operand);
    bool is_older = root->op == OP_SLOT ? loop && loop->function->is_library
                                        : !root->block || (loop && !block_is_in_loop(root->block, loop));
    if (!is_older) return true;
  }
  return false;
}

/* In memory that was there before the round of this loop, or without a loop before the call. */
static bool stores_pointer(Instruction *instruction, const Block *loop) {
  if (instruction_is_call(instruction)) return summary_of(instruction->callee)->stores_pointers;
  if (!instruction_stored_pointer(instruction)) return instruction_is_intrinsic(instruction, INTRINSIC_PIN_FOR_GOOD);
  const Instruction *root = instruction_address_root(OPERAND(instruction, 0));
  if (root->op == OP_SLOT) return loop;
  return !instruction_is_allocation(root) || (loop && !block_is_in_loop(root->block, loop));
}

static bool collects(const Instruction *instruction) {
  return is_own_call(instruction) && summary_of(instruction->callee)->collects;
}

static void summarise(Program *program) {
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (function, program->reached) {
      Summary *summary = summary_of(function), old = *summary;
      bool reaches_collection = summary->has_collection;
      FOR_EACH_IN_FUNCTION (instruction, function) {
        summary->litters |= !function->resets_heap && litters(instruction);
        summary->discards |= !is_growth(function) && discards(instruction, NULL);
        summary->stores_pointers |= stores_pointer(instruction, NULL);
        reaches_collection |= collects(instruction);
      }
      summary->collects = reaches_collection && summary->litters && summary->stores_pointers;
      changed |= summary->litters != old.litters || summary->discards != old.discards ||
                 summary->stores_pointers != old.stores_pointers || summary->collects != old.collects;
    }
  }
}

void storage_move_to_heap(Function *function, Instruction *storage) {
  storage->flags &= ~FLAG_ON_STACK;
  if (storage->op != OP_SLOT || storage->replacement) return;
  Builder builder = builder_before(function->blocks.items[0]->first);
  builder.position = function->position;
  int64_t count = storage->integer ? storage->integer : 1;
  Instruction *size =
      build_constant(&builder, builder.universe->int64, count * type_layout(storage->type->element)->size);
  Instruction *bytes =
      build(&builder, OP_STACK_ALLOCATE, type_pointer_to(builder.universe->elements[ELEMENT_U1]), size, NULL);
  instruction_replace(storage, build_convert(&builder, bytes, storage->type));
  function_find_users(function);
}

/* The slots and the allocations on the stack that may hold pointers. */
static InstructionList storage_of(Arena *arena, Function *function) {
  InstructionList all = {0};
  Map seen = {0};
  FOR_EACH_IN_FUNCTION (user, function) {
    FOR_EACH (value, user->operands) {
      if (value->op != OP_SLOT && !(value->flags & FLAG_ON_STACK)) continue;
      bool may_hold = value->op == OP_NEW_OBJECT || type_layout(value->type->element)->has_pointers;
      if (may_hold && map_add_pair(arena, &seen, value, NULL)) LIST_PUSH(arena, all, value);
    }
  }
  return all;
}

static bool is_given_to_collector(const Instruction *address) {
  FOR_EACH (user, address->users) {
    bool is_derived = opcode_is(user->op, CLASS_ADDRESS | CLASS_CONVERSION);
    if (is_derived ? is_given_to_collector(user) : collects(user)) return true;
  }
  return false;
}

static bool can_be_root(const Instruction *storage) {
  if (storage->op == OP_NEW_OBJECT) return !(usage_of(storage) & USAGE_ESCAPES);
  return storage->op == OP_SLOT && !storage->integer && type_layout(storage->type->element)->size <= MOST_ROOT_BYTES;
}

static bool move_unseen_storage(Arena *arena, Function *function) {
  bool calls_collector = false, has_moved = false;
  FOR_EACH_IN_FUNCTION (call, function) calls_collector |= collects(call);
  function_find_users(function);
  InstructionList all = storage_of(arena, function);
  FOR_EACH (storage, all) {
    int usage = usage_of(storage);
    bool is_exposed = usage & USAGE_ESCAPES || (usage & USAGE_WRITTEN && is_given_to_collector(storage));
    if ((calls_collector && is_exposed) || (summary_of(function)->has_collection && !can_be_root(storage))) {
      storage_move_to_heap(function, storage);
      has_moved = true;
    }
  }
  return has_moved;
}

static void add_roots(Builder *builder, Instruction *collect, Instruction *storage) {
  if (storage->op == OP_SLOT) build_add_operand(builder, collect, build_load(builder, storage));
  for (Type *type = storage->op == OP_SLOT ? NULL : storage->type; type; type = type_base(type)) {
    FieldList fields = type_fields(type);
    FOR_EACH (field, fields)
      if (type_layout(field->type)->has_pointers && (type_is_box(type) || program_uses_field(builder->program, field)))
        build_add_operand(builder, collect, build_load(builder, build_field(builder, storage, field)));
  }
}

typedef struct {
  Block *header;
  bool keeps; /* something from one round to the next */
  BlockList entries, latches;
  InstructionList storage; /* that is there all through it */
} LitteringLoop;

typedef LIST(LitteringLoop) LitteringLoops;

static LitteringLoops littering_loops(Arena *arena, Function *function) {
  LitteringLoops loops = {0};
  function_find_loops(function);
  if (function->is_irreducible || !summary_of(function)->is_hot) return loops;
  Map littered = {0}, keeping = {0};
  FOR_EACH_IN_FUNCTION (instruction, function) {
    for (Block *loop = instruction->block->loop; loop; loop = loop->outer_loop) {
      bool is_carried = instruction->op == OP_PHI && instruction->block == loop && has_pointers(instruction);
      if (discards(instruction, loop)) map_add_pair(arena, &littered, loop, NULL);
      /* What stackalloc gives lasts as long as the call. */
      if (is_carried || stores_pointer(instruction, loop) ||
          (instruction->op == OP_STACK_ALLOCATE && instruction->flags & FLAG_PINNED))
        map_add_pair(arena, &keeping, loop, NULL);
    }
  }
  InstructionList all = storage_of(arena, function);
  FOR_EACH_BLOCK (header, function) {
    if (!map_get_pair(&littered, header, NULL)) continue;
    LitteringLoop loop = {.header = header, .keeps = map_get_pair(&keeping, header, NULL)};
    FOR_EACH (way, header->predecessors)
      LIST_PUSH(arena, *(block_is_in_loop(way, header) ? &loop.latches : &loop.entries), way);
    FOR_EACH (storage, all)
      if (!storage->block || (storage->block != header && block_dominates(storage->block, header)))
        LIST_PUSH(arena, loop.storage, storage);
    LIST_PUSH(arena, loops, loop);
  }
  return loops;
}

static void end_round(const LitteringLoop *loop, Block *latch, Instruction *rounds) {
  int way = block_predecessor_index(loop->header, latch);
  Builder builder = builder_before(block_insert_on_edge(latch, loop->header)->last);
  if (!loop->keeps) {
    build_intrinsic(&builder, INTRINSIC_RELEASE_ROUND, NULL, OPERANDS(rounds));
    return;
  }
  Instruction *is_due =
      build_intrinsic(&builder, INTRINSIC_COLLECTION_IS_DUE, builder.universe->boolean, OPERANDS(rounds));
  Instruction *collect = build_intrinsic(&builder, INTRINSIC_COLLECT, NULL, OPERANDS(rounds));
  instruction_run_only_if(collect, is_due);
  builder = builder_before(collect);
  for (Instruction *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
    if (has_pointers(phi) && OPERAND(phi, way)->block) build_add_operand(&builder, collect, OPERAND(phi, way));
  FOR_EACH (storage, loop->storage) add_roots(&builder, collect, storage);
}

static void instrument(Arena *arena, Function *function) {
  LitteringLoops loops = littering_loops(arena, function);
  FOR_EACH (loop, loops) {
    Builder builder = builder_at_end(loop.header);
    Instruction *rounds = build_slot(&builder, builder.universe->int64, "rounds");
    rounds->integer = ROUNDS_WORDS;
    FOR_EACH (entry, loop.entries) {
      builder = builder_before(block_insert_on_edge(entry, loop.header)->last);
      build_intrinsic(&builder, INTRINSIC_BEGIN_ROUNDS, NULL, OPERANDS(rounds));
    }
    FOR_EACH (latch, loop.latches) end_round(&loop, latch, rounds);
  }
  if (!loops.count) return;
  function_order_blocks(function);
  while (simplify_graph(function)) function_order_blocks(function);
  function_find_users(function);
  verify_function(function, "reusing garbage");
}

/* Makes plain loops of the parallel ones that one thread runs, and finds out whether the function will collect. */
static void prepare(Arena *arena, Function *function) {
  InstructionList nested = {0};
  FOR_EACH_IN_FUNCTION (loop, function)
    if (loop->op == OP_PARALLEL_FOR && is_own_call(loop) && litters(loop)) LIST_PUSH(arena, nested, loop);
  FOR_EACH (loop, nested) expand_parallel_loop(loop);
  function_order_blocks(function);
  if (nested.count) promote_slots(function);
  function_find_users(function);
  function_find_loops(function);
  FOR_EACH_IN_FUNCTION (bytes, function)
    if (bytes->op == OP_STACK_ALLOCATE && bytes->block->loop && usage_of(bytes) & USAGE_ESCAPES)
      bytes->flags |= FLAG_PINNED;
  LitteringLoops loops = littering_loops(arena, function);
  summary_of(function)->has_rounds = loops.count;
  FOR_EACH (loop, loops) summary_of(function)->has_collection |= loop.keeps;
}

static void follow_stores(Arena *arena, Map *followed, InstructionList stores, IntrinsicId barrier) {
  FOR_EACH (store, stores) {
    if (!map_add_pair(arena, followed, store, &intrinsics[barrier])) continue;
    Builder builder = builder_before(store->next);
    builder.position = store->position;
    build_intrinsic(&builder, barrier, NULL, OPERANDS(OPERAND(store, 0)));
  }
}

static bool reaches(Arena *arena, Function *start, bool any_rounds) {
  FunctionList functions = call_graph_from(arena, start);
  FOR_EACH (function, functions)
    if (any_rounds ? summary_of(function)->has_rounds : summary_of(function)->has_collection) return true;
  return false;
}

/* A body's own garbage could fill it. */
static bool may_have_nursery(Arena *arena, const Instruction *loop) {
  return loop->block->loop && litters(loop) && !reaches(arena, loop->callee, true);
}

static void add_nursery(Instruction *loop) {
  Builder builder = builder_before(loop->block->function->blocks.items[0]->first);
  Instruction *wanted = build_slot(&builder, builder.universe->int64, "nursery_bytes");
  build_store(&builder, wanted, build_constant(&builder, builder.universe->int64, 0));
  builder = builder_before(loop);
  build_intrinsic(&builder, INTRINSIC_OPEN_NURSERY, NULL, OPERANDS(wanted));
  builder = builder_before(loop->next);
  build_intrinsic(&builder, INTRINSIC_CLOSE_NURSERY, NULL, OPERANDS(wanted));
}

typedef LIST(Origin) Origins;

/* An allocation may be in several kernels, so all have their say before any is flagged. */
static void add_nurseries(Arena *arena, Origins left_to_serial, Origins left_to_all) {
  Map seen = {0};
  FOR_EACH (origin, left_to_all) map_add_pair(arena, &seen, origin.instruction, NULL);
  FOR_EACH (origin, left_to_serial) {
    Instruction *array = origin.instruction, *loop = (Instruction *)origin.loop;
    if (array->op != OP_NEW_ARRAY || type_layout(array->type->element)->has_pointers || array->flags & FLAG_PINNED ||
        map_get_pair(&seen, array, NULL) || !may_have_nursery(arena, loop))
      continue;
    array->flags |= FLAG_IN_NURSERY;
    if (map_add_pair(arena, &seen, loop, NULL)) add_nursery(loop);
  }
}

static void protect_published(Arena *arena, Program *program) {
  Map followed = {0};
  Origins left_to_serial = {0}, left_to_all = {0};
  FOR_EACH (entry, program->entry_points) {
    if (!reaches(arena, entry->function, false)) continue;
    Arena *frames = arena_open_scratch(program->arena);
    Published published = published_by(frames, entry);
    FOR_EACH (allocation, published.pinned) allocation->flags |= FLAG_PINNED;
    follow_stores(arena, &followed, published.serial_stores, INTRINSIC_REMEMBER);
    follow_stores(arena, &followed, published.spared_stores, INTRINSIC_PUBLISH_SPARED);
    if (entry->mode == HYB_MODE_STAGED) {
      FOR_EACH (origin, published.left_to_serial) LIST_PUSH(arena, left_to_serial, *origin);
      FOR_EACH (origin, published.left_to_all) LIST_PUSH(arena, left_to_all, *origin);
    }
    arena_close_scratch(frames);
  }
  add_nurseries(arena, left_to_serial, left_to_all);
}

static void reuse_in(Arena *arena, Program *program, FunctionList allocating) {
  FunctionList hot = cold_code_list_hot(arena, program);
  FOR_EACH (function, hot) summary_of(function)->is_hot = true;
  /* What moves to the heap may be the garbage of another loop. */
  for (bool has_moved = true; has_moved;) {
    summarise(program);
    FOR_EACH (function, allocating) prepare(arena, function);
    summarise(program);
    has_moved = false;
    FOR_EACH (function, allocating) has_moved |= move_unseen_storage(arena, function);
  }
  protect_published(arena, program);
  FOR_EACH (function, allocating) instrument(arena, function);
  effects_solve(program);
}

void garbage_reuse(Program *program) {
  Arena *arena = arena_open_scratch(program->arena);
  FunctionList allocating = {0};
  FOR_EACH (function, program->reached) {
    function->scratch = NEW(arena, Summary);
    if (function->effects & EFFECT_HEAP) LIST_PUSH(arena, allocating, function);
  }
  if (allocating.count) reuse_in(arena, program, allocating);
  arena_close_scratch(arena);
}
