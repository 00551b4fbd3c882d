/* prepare.c: a local whose address goes to a call would have to be in memory, once for each lane, and a barrier has to
 * stand in the kernel itself. So the copy for gangs has such calls inlined. */
#include "vectorise/vectoriser.h"

#include "ir/control.h"
#include "ir/graph.h"
#include "ir/observe.h"
#include "passes/clone.h"
#include "passes/passes.h"
#include "types/types.h"

/* In instructions. */
enum { INDEX_HELPER_SIZE = 24, STRUCT_HELPER_SIZE = 150, MOST_INLINED_SIZE = 400, MOST_LIBRARY_SIZE = 200 };
enum { MOST_SIZE = 3000, MOST_ROUNDS = 8 };

bool prepare_is_atomic_update(const Function *function) {
  return function->method && type_is(function->method->owner, OUR_NAMESPACE ".AtomicExpr");
}

/* The long methods of .NET are mostly branches on their data, and would cost the C++ compiler much for nothing. */
bool prepare_stays_scalar(const Function *function) {
  return function->is_recursive || !schedule_is_possible(function) || prepare_is_atomic_update(function) ||
         (function->is_library && function_size(function) > MOST_LIBRARY_SIZE);
}

Function *prepare_original(const Vectoriser *vectoriser, Function *function) {
  Function *original = map_get_pair(&vectoriser->originals, function, NULL);
  return original ? original : function;
}

static bool leads_to_local(Instruction *value) {
  if (instruction_is_intrinsic(value, INTRINSIC_INSERT))
    return leads_to_local(OPERAND(value, 0)) || leads_to_local(OPERAND(value, 1));
  const Instruction *root = instruction_address_root(value);
  return root->op == OP_SLOT || root->flags & FLAG_ON_STACK;
}

static bool should_inline(const Instruction *call, int room) {
  const Function *callee = call->callee;
  Opcode end = call->block->last->op;
  if (prepare_stays_scalar(callee) || end == OP_THROW || end == OP_UNREACHABLE) return false;
  if (callee->effects & (EFFECT_BARRIER | EFFECT_SHARED)) return room > -MOST_SIZE;
  int size = function_size(callee);
  /* Only so does an index that a helper computes keep its stride. */
  if (size <= INDEX_HELPER_SIZE && callee->blocks.count == 1 &&
      (type_is_address(callee->result) || callee->result->kind == TYPE_INT32))
    return true;
  /* A grid-stride loop can pause only in the kernel itself. */
  FOR_EACH_BLOCK (block, callee)
    if (block->loop && callee->effects & EFFECT_INDEX) return size <= room;
  bool passes_struct = callee->result->kind == TYPE_STRUCT;
  FOR_EACH (operand, call->operands) {
    if (leads_to_local(operand)) return size <= MOST_INLINED_SIZE && size <= room;
    passes_struct |= operand->type->kind == TYPE_STRUCT;
  }
  /* A gang's struct is many registers, which a call would copy through memory in narrower pieces. */
  return passes_struct && size <= STRUCT_HELPER_SIZE && size <= room;
}

static bool open_calls(Vectoriser *vectoriser, Function *function) {
  InstructionList chosen = {0};
  int room = MOST_SIZE - function_size(function);
  function_find_users(function);
  FOR_EACH_IN_FUNCTION (call, function) {
    if (!instruction_is_call(call) || call->flags & FLAG_DISTRIBUTED) continue;
    if (!prepare_stays_scalar(call->callee)) call->callee = prepare_for_gangs(vectoriser, call->callee);
    if (call->op == OP_CALL && !should_inline(call, room)) continue;
    LIST_PUSH(function->arena, chosen, call);
    room -= function_size(call->callee);
  }
  FOR_EACH (call, chosen) {
    if (call->op == OP_CALL)
      inline_call(call);
    else
      expand_parallel_loop(call);
  }
  return chosen.count > 0;
}

Function *prepare_for_gangs(Vectoriser *vectoriser, Function *function) {
  function = prepare_original(vectoriser, function);
  Function **place = (Function **)map_place_pair(vectoriser->arena, &vectoriser->prepared, function, NULL);
  if (*place) return *place;
  Function *copy = *place = clone_declaration(function);
  *map_place_pair(vectoriser->arena, &vectoriser->originals, copy, NULL) = function;
  copy->effects = function->effects & ~EFFECT_LOOP;
  copy->state = FUNCTION_READY;
  FOR_EACH (parameter, function->parameters) clone_parameter(copy, parameter)->usage = parameter->usage;
  function_find_users(function);
  Builder builder = builder_at_end(copy->blocks.items[0]);
  build_jump(&builder, clone_body(function, copy, copy->parameters.items).items[0]);
  for (int round = 0; round == 0 || (round < MOST_ROUNDS && open_calls(vectoriser, copy)); round++) {
    do function_clean_up(copy);
    while (fields_promote(copy));
  }
  observe_function(copy, "vectorise: prepare");
  function_find_loops(copy);
  return copy;
}
