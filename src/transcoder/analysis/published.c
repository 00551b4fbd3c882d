#include "analysis/published.h"

#include "types/layout.h"
#include "types/types.h"

typedef struct {
  Arena *arena;
  PointsTo points_to;
  bool has_blocks;
  Map seen; /* frames and origins */
  Published found;
} Search;

Instruction *instruction_stored_pointer(const Instruction *instruction) {
  bool stores = instruction->op == OP_STORE ||
                (instruction->op == OP_NATIVE && instruction_effects(instruction) & EFFECT_WRITES &&
                 !instruction_is_foreign(instruction) && instruction->operands.count > 1 &&
                 type_is_address(OPERAND(instruction, 0)->type));
  return stores && type_layout(OPERAND(instruction, 1)->type)->has_pointers ? OPERAND(instruction, 1) : NULL;
}

static bool is_spared(const Origin *origin) {
  return origin->loop && origin->instruction->flags & FLAG_ESCAPES;
}

static bool is_in_arena(const Origin *origin) {
  return origin->kind == ORIGIN_KERNEL && instruction_is_allocation(origin->instruction) &&
         !(origin->instruction->flags & FLAG_ON_STACK) && !is_spared(origin);
}

/* The threads of a block kernel run on while one collects, and may hold anything that they were once led to. */
static void publish(Search *search, const Origin *origin) {
  if (origin->kind != ORIGIN_KERNEL || !map_add_pair(search->arena, &search->seen, origin, NULL)) return;
  if (is_in_arena(origin) || (search->has_blocks && is_spared(origin)))
    LIST_PUSH(search->arena, search->found.pinned, origin->instruction);
  if (!search->has_blocks) return;
  FOR_EACH (place, origin->places) {
    FOR_EACH (content, place->contents) publish(search, content->origin);
  }
}

static void visit_store(Search *search, const Frame *frame, Instruction *store, const Instruction *value) {
  PlaceSet targets = frame->values[OPERAND(store, 0)->id], values = frame->values[value->id];
  bool is_outside = false, is_outside_iteration = false, is_from_arena = false, is_from_spared = false;
  FOR_EACH (target, targets) {
    is_outside |= place_is_host(target) || place_is_shared_memory(target) || is_spared(target->origin);
    is_outside_iteration |= target->origin->loop != frame->loop;
  }
  bool is_serial = !frame->loop && !search->has_blocks;
  FOR_EACH (place, values) {
    is_from_arena |= is_in_arena(place->origin);
    is_from_spared |= is_spared(place->origin);
    if (is_outside && !is_serial) publish(search, place->origin);
    if (!is_serial && is_spared(place->origin) && (is_outside || is_outside_iteration))
      LIST_PUSH(search->arena, *(is_outside ? &search->found.left_to_all : &search->found.left_to_serial),
                place->origin);
  }
  if (is_outside && is_serial && (is_from_arena || is_from_spared))
    LIST_PUSH(search->arena, search->found.serial_stores, store);
  if ((is_outside || is_outside_iteration) && frame->loop && is_from_spared)
    LIST_PUSH(search->arena, search->found.spared_stores, store);
}

static void pin(Search *search, PlaceSet places) {
  FOR_EACH (place, places)
    if (is_in_arena(place->origin) || is_spared(place->origin))
      LIST_PUSH(search->arena, search->found.pinned, place->origin->instruction);
}

static void visit_frame(Search *search, const Frame *frame) {
  if (!frame || !map_add_pair(search->arena, &search->seen, frame, NULL)) return;
  FOR_EACH_IN_FUNCTION (instruction, frame->function) {
    const Instruction *value = instruction_stored_pointer(instruction);
    if (value) visit_store(search, frame, instruction, value);
    if (instruction_is_intrinsic(instruction, INTRINSIC_PIN_FOR_GOOD)) pin(search, frame->values[instruction->id]);
    if (instruction_is_call(instruction)) visit_frame(search, points_to_callee(&search->points_to, frame, instruction));
  }
}

Published published_by(Arena *arena, const EntryPoint *entry) {
  Search search = {.arena = arena,
                   .points_to = points_to_solve(arena, entry->function),
                   .has_blocks = entry->mode == HYB_MODE_BLOCKS};
  visit_frame(&search, search.points_to.kernel);
  return search.found;
}
