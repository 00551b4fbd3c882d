#include "analysis/memory.h"

#include "ir/exceptions.h"
#include "ir/graph.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/types.h"

#include <string.h>

typedef struct {
  Arena *arena;
  PointsTo points_to;
  Map visited, recorded;
  MemoryUse use;
} MemorySurvey;

/* A frame, and what the calls that lead to it say of it. */
typedef struct {
  const Frame *frame;
  const Position *position; /* of the call, for library code */
  bool may_repeat;
  bool is_reporting; /* it logs the message of an exception */
  bool is_failing;   /* it only prepares an exception */
} FrameVisit;

static void visit_frame(MemorySurvey *survey, const FrameVisit *visit);

static PlaceSet places_of(const FrameVisit *visit, const Instruction *value) {
  return visit->frame->values[value->id];
}

static const Position *position_of(const FrameVisit *visit, const Instruction *instruction) {
  return instruction->position ? instruction->position : visit->position;
}

static void record_write(MemorySurvey *survey, const Place *place, const Position *position) {
  const Instruction *root = place->origin->instruction;
  if (place_is_host(place) && root && map_add_pair(survey->arena, &survey->recorded, position, place))
    LIST_PUSH(survey->points_to.kernel->function->arena, survey->use.writes,
              ((HostWrite){root->field ? root->field->name : root->text, place->field, place->element, position}));
}

static void add_access(MemorySurvey *survey, Access access) {
  const uintptr_t key[] = {(uintptr_t)access.place, (uintptr_t)access.loop, access.is_write,      access.is_certain,
                           access.is_observed,      access.is_atomic,       access.is_own_element};
  void **seen = map_place(survey->arena, &survey->recorded, key, sizeof key);
  if (!*seen) LIST_PUSH(survey->arena, survey->use.accesses, access);
  *seen = survey;
}

static bool is_own_element(const Frame *frame, const Instruction *address) {
  if (!frame->loop || frame->loop->integer != 1 || frame->caller->loop || frame->is_shared) return false;
  while (address->op == OP_FIELD && address->field->owner->kind != TYPE_CLASS) address = OPERAND(address, 0);
  if (address->op != OP_ELEMENT || OPERAND(address, 1) != LIST_LAST(frame->function->parameters)) return false;
  return !frame->function->is_library_loop;
}

static void record_access(MemorySurvey *survey, const FrameVisit *visit, const Instruction *instruction,
                          bool is_write) {
  PlaceSet addresses = places_of(visit, instruction->op == OP_NATIVE ? instruction : OPERAND(instruction, 0));
  const Position *position = position_of(visit, instruction);
  bool is_certain = !instruction_is_foreign(instruction) || instruction_atomic_operator(instruction) != ATOMIC_NONE;
  FOR_EACH (place, addresses) is_certain &= place->origin == addresses.items[0]->origin;
  Access access = {.is_write = is_write,
                   .is_certain = is_certain,
                   .loop = visit->frame->loop,
                   .position = position,
                   .is_observed = !is_write && instruction_observes_memory(instruction),
                   .is_atomic = instruction->op == OP_NATIVE,
                   .is_own_element =
                       instruction->op != OP_NATIVE && is_own_element(visit->frame, OPERAND(instruction, 0))};
  FOR_EACH (place, addresses) {
    access.place = place;
    add_access(survey, access);
    if (is_write) record_write(survey, place, position);
    bool is_raw_store = is_write && place_is_host(place) && !place->field && !place->element;
    for (int i = 1; is_raw_store && i < instruction->operands.count; i++)
      survey->use.stores_raw_pointers |= type_layout(OPERAND(instruction, i)->type)->has_pointers;
  }
}

/* An object's type is in its memory. That of a host's object does not count, since no write can change it. */
static void record_type_read(MemorySurvey *survey, const FrameVisit *visit, const Instruction *read) {
  if (OPERAND(read, 0)->type->kind != TYPE_CLASS) return;
  PlaceSet objects = places_of(visit, OPERAND(read, 0));
  FOR_EACH (place, objects)
    if (!place_is_host(place))
      add_access(survey, (Access){.place = place, .loop = visit->frame->loop, .position = position_of(visit, read)});
}

/* The pointers in a struct are not told apart, but the type rules most mix-ups out. */
static bool can_point_to(Type *type, const Origin *origin) {
  if (type->kind != TYPE_CLASS && type->kind != TYPE_ARRAY) return true;
  return origin->instruction->op != OP_SLOT && (type->kind == origin->instruction->type->kind) &&
         (type->kind == TYPE_ARRAY ? type_is_value(type->element) == type_is_value(origin->instruction->type->element)
                                   : type_is_assignable(origin->instruction->type, type));
}

static void record_escapes(MemorySurvey *survey, const FrameVisit *visit, const Instruction *store) {
  Type *type = OPERAND(store, 1)->type;
  if (!type_layout(type)->has_pointers) return;
  const Function *function = visit->frame->function;
  PlaceSet targets = places_of(visit, OPERAND(store, 0)), values = places_of(visit, OPERAND(store, 1));
  bool is_certain = !function->is_library && !survey->points_to.is_coarse;
  FOR_EACH (target, targets) {
    is_certain &= place_is_host(target);
    /* As in .NET, a pointer in unmanaged memory keeps nothing alive. */
    if (target->origin->kind == ORIGIN_ADDRESS && survey->points_to.has_unmanaged_blocks &&
        !type_layout(type)->has_references)
      return;
  }
  FOR_EACH (target, targets) {
    FOR_EACH (value, values) {
      const Origin *stored = value->origin;
      bool outlives = place_is_host(target) || (stored->loop && stored->loop != target->origin->loop);
      if (place_is_host(value) || !outlives || !can_point_to(type, stored)) continue;
      bool is_dangling = is_certain && (!type_layout(type)->has_references || target->origin->kind == ORIGIN_ADDRESS);
      const void *kind = is_dangling ? (const void *)store : place_is_host(target) ? survey : NULL;
      if (map_add_pair(survey->arena, &survey->recorded, kind, stored))
        LIST_PUSH(survey->arena, survey->use.escapes,
                  ((Escape){stored, target->origin, function, position_of(visit, store), is_dangling}));
    }
  }
}

static void record_native(MemorySurvey *survey, const FrameVisit *visit, const Instruction *native) {
  int effects = instruction_effects(native);
  if (effects & EFFECT_READS) record_access(survey, visit, native, false);
  if (effects & EFFECT_WRITES) record_access(survey, visit, native, true);
  bool acts = effects & EFFECT_OUTPUT ||
              (instruction_is_foreign(native) && native->type->kind == TYPE_VOID && !places_of(visit, native).count);
  /* Each thread would hash its own copy of an object. */
  acts |= instruction_is_intrinsic(native, INTRINSIC_PRIVATE_HASH);
  acts |= instruction_is_intrinsic(native, INTRINSIC_ALLOCATE_UNMANAGED);
  acts |= instruction_has(native, PROPERTY_OF_THREAD);
  /* Likewise, each would lock its own. */
  PlaceSet locked = instruction_is_intrinsic(native, INTRINSIC_FIND_LOCK) ? places_of(visit, native) : (PlaceSet){0};
  FOR_EACH (place, locked)
    if (!place_is_host(place)) add_access(survey, (Access){place, true, .loop = visit->frame->loop, .is_atomic = true});
  survey->use.has_serial_output |= acts && !visit->frame->loop && !visit->is_reporting;
}

/* A user's native function may be one of CUDA's fences or atomic operations. */
static bool synchronises(const Instruction *instruction) {
  if (instruction_is_interlocked(instruction) || instruction->flags & FLAG_VOLATILE) return true;
  if (instruction->op != OP_NATIVE) return false;
  int effects = instruction_effects(instruction);
  bool reads_for_others = instruction_observes_memory(instruction) && effects & EFFECT_WRITES &&
                          !(effects & EFFECT_BARRIER) && instruction->type->kind != TYPE_VOID;
  return reads_for_others || instruction_has(instruction, PROPERTY_MAY_SYNCHRONISE);
}

static void record_synchronisation(MemorySurvey *survey, const FrameVisit *visit, Instruction *instruction) {
  Synchronisation found = {instruction, visit->frame->loop, true};
  if (instruction_is_interlocked(instruction) && !instruction->users.count) {
    PlaceSet places = places_of(visit, instruction);
    FOR_EACH (place, places) found.is_in_shared_memory &= place_is_shared_memory(place);
    LIST_PUSH(survey->arena, survey->use.updates, found);
  } else if (synchronises(instruction)) {
    LIST_PUSH(survey->arena, survey->use.synchronisations, found);
  }
}

static void record_allocation(MemorySurvey *survey, const FrameVisit *visit, const Instruction *allocation) {
  if (visit->frame->loop || visit->is_failing || allocation->block->last->op == OP_THROW ||
      !(instruction_effects(allocation) & EFFECT_HEAP))
    return;
  survey->use.has_serial_heap |= allocation->operands.count || visit->may_repeat || block_may_repeat(allocation->block);
}

static void visit_call(MemorySurvey *survey, const FrameVisit *caller, Instruction *call) {
  if (call->op == OP_PARALLEL_FOR && !caller->frame->loop && !(call->flags & FLAG_DISTRIBUTED))
    LIST_PUSH(survey->arena, survey->use.hidden_loops, call);
  const Frame *frame = points_to_callee(&survey->points_to, caller->frame, call);
  if (!frame) return;
  const Instruction *next = call->next;
  bool is_message = next->op == OP_THROW && next->operands.count && LIST_LAST(next->operands) == call;
  /* A frame is visited once, so a shared one also stands for calls that are no part of an exception. */
  bool is_coarsely_shared = frame->is_shared && survey->points_to.is_coarse;
  visit_frame(
      survey,
      &(FrameVisit){.frame = frame,
                    .position = position_of(caller, call),
                    .may_repeat = caller->may_repeat || frame->is_shared || block_may_repeat(call->block),
                    .is_reporting = !is_coarsely_shared && (caller->is_reporting || is_message),
                    .is_failing = !is_coarsely_shared && (caller->is_failing || call->block->last->op == OP_THROW)});
}

static void visit_frame(MemorySurvey *survey, const FrameVisit *visit) {
  if (!map_add_pair(survey->arena, &survey->visited, visit->frame, NULL)) return;
  FOR_EACH_IN_FUNCTION (instruction, visit->frame->function) {
    Opcode op = instruction->op;
    if (op == OP_LOAD || op == OP_STORE) record_access(survey, visit, instruction, op == OP_STORE);
    if (op == OP_STORE) record_escapes(survey, visit, instruction);
    if (op == OP_THROW && throw_takes_object(instruction)) {
      PlaceSet exceptions = places_of(visit, LIST_LAST(instruction->operands));
      FOR_EACH (place, exceptions) LIST_PUSH(survey->arena, survey->use.thrown, place);
    }
    if (op == OP_TYPE_ID) record_type_read(survey, visit, instruction);
    if (op == OP_NATIVE) record_native(survey, visit, instruction);
    record_synchronisation(survey, visit, instruction);
    if (instruction_is_allocation(instruction)) record_allocation(survey, visit, instruction);
    if (instruction_is_call(instruction)) visit_call(survey, visit, instruction);
  }
}

MemoryUse memory_analyse(Arena *arena, Function *kernel) {
  MemorySurvey survey = {.arena = arena, .points_to = points_to_solve(arena, kernel)};
  const Frame *frame = survey.points_to.kernel;
  visit_frame(&survey, &(FrameVisit){.frame = frame, .position = kernel->position, .may_repeat = frame->is_shared});
  return survey.use;
}
