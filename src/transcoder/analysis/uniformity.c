#include "analysis/uniformity.h"

#include "analysis/usage.h"
#include "ir/graph.h"
#include "types/model.h"

#include <string.h>

/* A function with only these gives all threads the same for the same arguments. */
enum { EFFECTS_IMPERSONAL = EFFECT_READS | EFFECT_FAULTS | EFFECT_THREAD | EFFECT_RECURSION | EFFECT_STATIC_POINTERS };

static bool is_scheduled(const Uniformity *uniformity) {
  return uniformity->schedule.of_block != NULL;
}

const Instruction *uniformity_divergence(const Uniformity *uniformity, const Block *block) {
  if (!is_scheduled(uniformity)) return block->index ? uniformity->first_varying_branch : NULL;
  const Waiting *others = stop_first_waiting(uniformity->schedule.of_block[block->index]);
  return others ? others->branch : NULL;
}

bool uniformity_must_fault(const Uniformity *uniformity, const Block *block) {
  return is_scheduled(uniformity) && uniformity->schedule.of_block[block->index]->must_fault;
}

bool uniformity_outlives_loop(const Uniformity *uniformity, const Instruction *value, const Block *use) {
  if (!value->block || value->block == use) return false;
  if (!is_scheduled(uniformity)) return uniformity->first_varying_branch && value->block->index;
  const Schedule *schedule = &uniformity->schedule;
  /* Threads go to a fault at once. */
  while (uniformity_must_fault(uniformity, use) && use->predecessors.count == 1) use = use->predecessors.items[0];
  for (const Block *loop = value->block->loop; loop && !block_is_in_loop(use, loop); loop = loop->outer_loop)
    if (schedule->latch_of_block[loop->index]->has_divergent_exit) return true;
  return false;
}

bool uniformity_operand_varies(const Uniformity *uniformity, const Instruction *user, int index) {
  const Instruction *value = OPERAND(user, index);
  const Block *use = user->op == OP_PHI ? user->block->predecessors.items[index] : user->block;
  return uniformity->varies[value->id] || uniformity_outlives_loop(uniformity, value, use);
}

static bool any_operand_varies(const Uniformity *uniformity, const Instruction *instruction, int count) {
  for (int i = 0; i < count; i++)
    if (uniformity_operand_varies(uniformity, instruction, i)) return true;
  return false;
}

const Uniformity *uniformity_of_callee(UniformityAnalysis *analysis, const Uniformity *caller,
                                       const Instruction *call) {
  Function *callee = call->callee;
  if (callee->is_recursive) return NULL;
  int first = instruction_first_argument(call);
  bool indices_vary = call->flags & FLAG_DISTRIBUTED || any_operand_varies(caller, call, first);
  bool *parameters = NEW_ARRAY(callee->arena, bool, callee->parameters.count);
  for (int i = 0; i < callee->parameters.count; i++)
    parameters[i] =
        first + i < call->operands.count ? uniformity_operand_varies(caller, call, first + i) : indices_vary;
  return uniformity_of(analysis, callee, parameters);
}

bool uniformity_call_varies(UniformityAnalysis *analysis, const Uniformity *caller, const Instruction *call) {
  if (any_operand_varies(caller, call, call->operands.count)) return true;
  if (!(instruction_effects(call) & ~EFFECTS_IMPERSONAL)) return false;
  const Uniformity *callee = uniformity_of_callee(analysis, caller, call);
  return !callee || callee->has_variation;
}

static bool is_join(const Uniformity *uniformity, const Block *block) {
  if (!is_scheduled(uniformity)) return uniformity->first_varying_branch;
  const Stop *latch = uniformity->schedule.latch_of_block[block->index];
  return uniformity->schedule.of_block[block->index]->is_join || (latch && latch->is_join);
}

static bool is_private(const Instruction *root) {
  return root->op == OP_SLOT || root->flags & FLAG_ON_STACK;
}

static bool mark(Uniformity *uniformity, const Instruction *instruction) {
  bool is_new = !uniformity->varies[instruction->id];
  uniformity->varies[instruction->id] = uniformity->has_variation = true;
  return is_new;
}

/* Threads can share a local only while they all write the same to it, and while every write to it is seen. */
static bool mark_locals(Uniformity *uniformity, const Instruction *instruction, bool acts_apart) {
  Opcode op = instruction->op;
  bool changed = is_private(instruction) && acts_apart && mark(uniformity, instruction);
  FOR_EACH (operand, instruction->operands) {
    const Instruction *root = instruction_address_root(operand);
    if (!is_private(root) || uniformity->varies[root->id]) continue;
    bool is_written = op == OP_STORE || ((op == OP_NATIVE || instruction_is_call(instruction)) && acts_apart &&
                                         usage_of(root) & USAGE_WRITTEN);
    bool is_first_use = root == operand && root->users.items[0] == instruction;
    if ((is_written && acts_apart) || (is_first_use && usage_of(root) & USAGE_ESCAPES))
      changed |= mark(uniformity, root);
  }
  return changed;
}

static bool visit(UniformityAnalysis *analysis, Uniformity *uniformity, const Instruction *instruction) {
  bool acts_apart = false, varies = false;
  if (instruction_is_call(instruction)) {
    varies = acts_apart = uniformity_call_varies(analysis, uniformity, instruction);
    const Uniformity *callee = varies ? uniformity_of_callee(analysis, uniformity, instruction) : NULL;
    if (callee && instruction->type->kind != TYPE_VOID) varies = callee->result_varies;
  } else {
    varies = acts_apart = analysis->is_seed(instruction) ||
                          any_operand_varies(uniformity, instruction, instruction->operands.count) ||
                          (instruction->op == OP_PHI && is_join(uniformity, instruction->block));
  }
  uniformity->has_variation |= acts_apart;
  bool changed = varies && mark(uniformity, instruction);
  if (varies && instruction->op == OP_RETURN) uniformity->result_varies = true;
  if (varies && instruction == instruction->block->last && instruction->block->successors.count > 1 &&
      !uniformity->first_varying_branch)
    uniformity->first_varying_branch = instruction;
  acts_apart |= uniformity_divergence(uniformity, instruction->block) != NULL;
  return mark_locals(uniformity, instruction, acts_apart) || changed;
}

static void solve(UniformityAnalysis *analysis, Uniformity *uniformity) {
  Function *function = uniformity->function;
  if (schedule_is_possible(function)) uniformity->schedule = schedule_make(function);
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_IN_FUNCTION (instruction, function) changed |= visit(analysis, uniformity, instruction);
    if (changed && is_scheduled(uniformity)) schedule_find_divergence(&uniformity->schedule, uniformity->varies);
  }
  uniformity->result_varies |= !is_scheduled(uniformity) ? uniformity->first_varying_branch != NULL
                                                         : LIST_LAST(uniformity->schedule.stops)->is_join;
  uniformity->result_varies &= function->result->kind != TYPE_VOID;
}

const Uniformity *uniformity_of(UniformityAnalysis *analysis, Function *function, const bool *parameters) {
  Arena *arena = function->arena;
  size_t count = (size_t)function->parameters.count;
  uintptr_t identity = (uintptr_t)function;
  char *key = arena_allocate(arena, sizeof identity + count);
  memcpy(key, &identity, sizeof identity);
  if (parameters) memcpy(key + sizeof identity, parameters, count);
  void **known = map_place(arena, &analysis->known, key, sizeof identity + count);
  if (*known) return *known;
  function_find_loops(function);
  function_find_users(function);
  Uniformity *uniformity = *known = NEW(arena, Uniformity);
  *uniformity = (Uniformity){.function = function, .varies = NEW_ARRAY(arena, bool, function->id_limit)};
  FOR_EACH (parameter, function->parameters)
    if (parameters && parameters[parameter_index]) mark(uniformity, parameter);
  solve(analysis, uniformity);
  return uniformity;
}
