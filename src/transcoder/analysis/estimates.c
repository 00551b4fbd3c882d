#include "analysis/estimates.h"

#include "analysis/critical_sections.h"
#include "ir/exceptions.h"
#include "ir/graph.h"
#include "types/layout.h"
#include "types/types.h"

/* An object's size is not known until the world is closed. */
enum { UNKNOWN_BYTES = -1, OBJECT_BYTES = 64, MOST_KNOWN_BYTES = 1 << 30 };

typedef struct {
  int64_t bytes;
  bool has_loop;
  bool watches_memory; /* it reads what another thread may be changing */
  bool may_wait;       /* and does so in a loop, or takes a lock that is likely to stay */
  bool takes_lock;     /* such a one */
} Summary;

static const Summary unknown = {UNKNOWN_BYTES, true, true, true, false};

static int64_t bytes_of(const Instruction *allocation) {
  if (allocation->op == OP_NEW_OBJECT && !allocation->operands.count) return OBJECT_BYTES;
  int64_t bytes = allocation->op == OP_NEW_ARRAY ? type_layout(allocation->type->element)->size : 1;
  FOR_EACH (length, allocation->operands) {
    if (length->op != OP_CONSTANT || length->integer < 0 || length->integer > MOST_KNOWN_BYTES / bytes)
      return UNKNOWN_BYTES;
    bytes *= length->integer ? length->integer : 1;
  }
  return bytes;
}

static void add_part(Summary *sum, Summary part, bool repeats) {
  bool is_unknown = sum->bytes < 0 || part.bytes < 0 || (part.bytes && repeats) || sum->bytes > MOST_KNOWN_BYTES;
  sum->bytes = is_unknown ? UNKNOWN_BYTES : sum->bytes + part.bytes;
  sum->has_loop |= part.has_loop || repeats;
  sum->watches_memory |= part.watches_memory;
  sum->takes_lock |= part.takes_lock;
  sum->may_wait |= part.may_wait || (part.watches_memory && repeats);
}

static Summary summarise(Arena *arena, Map *known, Function *function);

static Summary summarise_instruction(Arena *arena, Map *known, Instruction *instruction) {
  if (instruction_is_call(instruction)) return summarise(arena, known, instruction->callee);
  if (instruction_is_allocation(instruction) && !(instruction->flags & FLAG_ON_STACK))
    return (Summary){.bytes = bytes_of(instruction)};
  if (instruction_is_intrinsic(instruction, INTRINSIC_ENTER_LOCK) ||
      instruction_is_intrinsic(instruction, INTRINSIC_TRY_LOCK)) {
    function_find_users(instruction->block->function);
    bool stays = instruction->type->kind != TYPE_VOID || !critical_section_at(arena, instruction).only_updates;
    return (Summary){.may_wait = stays, .takes_lock = stays};
  }
  return (Summary){.watches_memory = (instruction_is_interlocked(instruction) || instruction->flags & FLAG_VOLATILE) &&
                                     instruction->users.count};
}

static Summary summarise(Arena *arena, Map *known, Function *function) {
  if (function_is_type_query(function)) return (Summary){0};
  Summary **place = (Summary **)map_place_pair(arena, known, function, NULL);
  if (*place) return **place;
  function->program->prepare(function);
  if (function->kind != FUNCTION_METHOD || function->state != FUNCTION_READY) return unknown;
  Summary *result = *place = NEW(arena, Summary), sum = {0};
  *result = unknown; /* for a recursive call */
  function_find_loops(function);
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction->block->last->op != OP_THROW)
      add_part(&sum, summarise_instruction(arena, known, instruction),
               block_may_repeat(instruction->block) || instruction->op == OP_PARALLEL_FOR);
  return *result = sum;
}

static bool uses_loop_state(Program *program, Function *function) {
  if (function) program->prepare(function);
  if (!function || function->kind != FUNCTION_METHOD || function->state != FUNCTION_READY)
    return method_needs(program, NULL, NEED_LOOP_STATE);
  /* A delegate may also take the state as an object. */
  FOR_EACH (parameter, function->parameters)
    if ((type_is(parameter->type, KERNEL_LIBRARY ".LoopState") ||
         parameter->type == parameter->type->universe->object) &&
        parameter->usage)
      return true;
  return false;
}

int64_t estimate_of(Program *program, Function *function, Estimate kind) {
  if (kind == ESTIMATE_USES_LOOP_STATE) return uses_loop_state(program, function);
  Summary summary = function ? summarise(function->arena, &(Map){0}, function) : unknown;
  switch (kind) {
  case ESTIMATE_ALLOCATED_BYTES: return summary.bytes;
  case ESTIMATE_HAS_LOOP: return summary.has_loop;
  case ESTIMATE_TAKES_LOCK: return summary.takes_lock;
  default: return summary.may_wait;
  }
}
