#include "tuning/fences.h"

#include "loops/dependences.h"

/* The pairs of accesses are compared for each call. */
enum { MOST_ACCESSES = 200 };

typedef struct {
  Guard *guard;
  const MemoryAccesses *accesses;
  bool is_trial;
} Races;

bool access_is_atomic(const MemoryAccess *access) {
  return access->element && access->instruction->op == OP_NATIVE;
}

bool accesses_never_meet(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, bool is_trial) {
  if (first->base && first->base == second->base && nest_is_invariant(guard->nest, first->element) &&
      nest_is_invariant(guard->nest, second->element)) {
    Affine one = access_subscript(first), other = access_subscript(second), difference = affine_add(&one, -1, &other);
    int64_t distance = 0;
    if (affine_is_constant(&difference, &distance) && (int32_t)distance) return true;
  }
  return accesses_separate(guard, first, second, is_trial);
}

static bool leads_to(const Block *from, const Block *to, bool *seen) {
  FOR_EACH (successor, from->successors) {
    if (seen[successor->index]) continue;
    seen[successor->index] = true;
    if (successor == to || leads_to(successor, to, seen)) return true;
  }
  return false;
}

bool instruction_may_reach(const Instruction *first, const Instruction *second) {
  for (const Instruction *later = first->next; later; later = later->next)
    if (later == second) return true;
  const Function *function = first->block->function;
  return leads_to(first->block, second->block, NEW_ARRAY(function->arena, bool, function->blocks.count));
}

/* Calls whose results are dropped */

/* Two iterations that update one element with plain accesses lose updates in .NET too, whatever fences stand near. */
static bool is_update_in_place(Nest *nest, const MemoryAccess *first, const MemoryAccess *second) {
  return first->element && first->element == second->element && !nest_is_invariant(nest, first->element) &&
         first->instruction->op != OP_NATIVE && second->instruction->op != OP_NATIVE;
}

static bool may_race(const Races *races, const MemoryAccess *first, const MemoryAccess *second) {
  bool conflicts = (instruction_observes_memory(first->instruction) && second->writes) ||
                   (first->writes && instruction_observes_memory(second->instruction));
  return conflicts && !is_update_in_place(races->guard->nest, first, second) &&
         !accesses_never_meet(races->guard, first, second, races->is_trial);
}

static bool is_racy(const Races *races, const MemoryAccess *access) {
  for (int i = 0; i < races->accesses->all.count; i++)
    if (may_race(races, access, &races->accesses->all.items[i])) return true;
  return false;
}

static bool has_racy_side(const Races *races, const MemoryAccess *atomic, bool is_before) {
  for (int i = 0; i < races->accesses->all.count; i++) {
    const MemoryAccess *other = &races->accesses->all.items[i];
    bool is_on_side = is_before ? access_may_precede(other, atomic) : access_may_precede(atomic, other);
    if (is_on_side && is_racy(races, other)) return true;
  }
  return false;
}

/* The side after the call comes first: it is mostly empty, and so asks nothing of the guard. */
static bool relax(Guard *guard, const MemoryAccesses *accesses, const MemoryAccess *atomic) {
  const Races trial = {guard, accesses, true}, binding = {guard, accesses, false};
  if (is_racy(&trial, atomic)) return false;
  bool is_after_racy = has_racy_side(&trial, atomic, false);
  if (is_after_racy && has_racy_side(&trial, atomic, true)) return false;
  is_racy(&binding, atomic);
  has_racy_side(&binding, atomic, is_after_racy);
  atomic->instruction->flags |= FLAG_RELAXED;
  return true;
}

/* Claims */

static bool is_claim(const MemoryAccess *access) {
  return instruction_is_interlocked(access->instruction) && access->instruction->users.count;
}

/* A check or a branch needs its result before the next atomic operation is made. */
static bool is_awaited(const Instruction *claim) {
  for (const Instruction *next = claim->next; next && !instruction_is_interlocked(next); next = next->next)
    if ((next->op == OP_BRANCH || opcode_is(next->op, CLASS_CHECK)) && value_depends_on(next, claim)) return true;
  return false;
}

static bool stay_in_order(Nest *nest, const MemoryAccess *first, const MemoryAccess *second) {
  Instruction *address = OPERAND(first->instruction, 0);
  return (address == OPERAND(second->instruction, 0) && nest_is_invariant(nest, address)) ||
         is_awaited(first->instruction) || !instruction_may_reach(first->instruction, second->instruction);
}

/* The comparison of the value with a constant that ends its block, if nothing else uses either. */
static Instruction *only_test_of(const Instruction *value) {
  Instruction *test = value->users.count == 1 ? value->users.items[0] : NULL;
  return test && instruction_is_comparison(test) && OPERAND(test, 1)->op == OP_CONSTANT && test->users.count == 1 &&
                 test->users.items[0] == value->block->last && value->block->last->op == OP_BRANCH
             ? test
             : NULL;
}

/* `if (a[v] < 0 && CompareExchange(ref a[v], x, -1) == -1)`. A value that fails the test is never replaced, and one
 * that is out of date only leads to an exchange that fails. */
static bool is_look_ahead(const Instruction *load, const Instruction *claim) {
  Instruction *look = only_test_of(load), *outcome = only_test_of(claim), *expected = OPERAND(claim, 2);
  if (!look || !outcome || instruction_is_ordering(outcome) || !instructions_are_same(OPERAND(outcome, 1), expected))
    return false;
  FOR_EACH_INSTRUCTION (other, claim->block)
    if (other != claim && instruction_effects(other) & (EFFECT_WRITES | EFFECT_FAULTS)) return false;
  Builder builder = builder_before(look);
  const Instruction *tries = build_compare(&builder, look->op, expected, OPERAND(look, 1));
  const Block *skipped = SUCCESSOR(load->block, tries->integer != 0);
  return tries->op == OP_CONSTANT && SUCCESSOR(load->block, !tries->integer) == claim->block &&
         skipped == SUCCESSOR(claim->block, outcome->op == OP_EQUAL) &&
         block_edges_agree(skipped, load->block, claim->block);
}

/* The write may be that exchange, or any other that expects the same, as in a copy of an inner loop. */
static bool is_harmless_to_look_ahead(const Instruction *load, const Instruction *write) {
  if (load->op != OP_LOAD || instruction_atomic_operator(write) != ATOMIC_COMPARE_EXCHANGE) return false;
  FOR_EACH (claim, OPERAND(load, 0)->users)
    if (claim->intrinsic == write->intrinsic && claim->type == write->type && OPERAND(claim, 0) == OPERAND(load, 0) &&
        instructions_are_same(OPERAND(claim, 2), OPERAND(write, 2)) && is_look_ahead(load, claim))
      return true;
  return false;
}

static bool is_at_claimed_place(const Races *races, const MemoryAccess *store) {
  Affine subscript = access_subscript(store);
  FOR_EACH (claim, races->accesses->all)
    if (is_claim(&claim) && affine_has_factor(&subscript, claim.instruction)) return true;
  return false;
}

/* Which of two writes was the later can be held against the order of the claims between them. */
static bool writes_could_tell(const Races *races, const MemoryAccess *first, const MemoryAccess *second) {
  AtomicOperator operation = instruction_atomic_operator(first->instruction);
  if ((operation && operation == instruction_atomic_operator(second->instruction) &&
       !instruction_is_exchange(first->instruction)) ||
      (is_at_claimed_place(races, first) && is_at_claimed_place(races, second)))
    return false;
  bool leads = false, follows = false;
  FOR_EACH (claim, races->accesses->all) {
    leads |= is_claim(&claim) && instruction_may_reach(first->instruction, claim.instruction);
    follows |= is_claim(&claim) && instruction_may_reach(claim.instruction, second->instruction);
  }
  return leads && follows;
}

static bool could_tell(const Races *races, const MemoryAccess *first, const MemoryAccess *second) {
  Nest *nest = races->guard->nest;
  if (is_claim(first) && is_claim(second)) return !stay_in_order(nest, first, second);
  if (!second->writes || (first->element == second->element && access_is_consecutive(nest, first)) ||
      is_harmless_to_look_ahead(first->instruction, second->instruction))
    return false;
  return (instruction_observes_memory(first->instruction) || writes_could_tell(races, first, second)) &&
         !accesses_never_meet(races->guard, first, second, races->is_trial);
}

static bool only_claims_race(const Races *races) {
  const MemoryAccesses *accesses = races->accesses;
  for (int i = 0; i < accesses->all.count; i++) {
    for (int j = 0; j < accesses->all.count; j++)
      if (could_tell(races, &accesses->all.items[i], &accesses->all.items[j])) return false;
  }
  return true;
}

static bool relax_claims(Guard *guard, MemoryAccesses *accesses) {
  if (guard->nest->entry->mode == HYB_MODE_BLOCKS) return false;
  FOR_EACH_IN_FUNCTION (instruction, guard->nest->function) {
    int effects = instruction_effects(instruction);
    if (effects & EFFECT_ORDERED || (instruction->op == OP_CALL && effects & EFFECT_WRITES)) return false;
  }
  if (!only_claims_race(&(Races){guard, accesses, true})) return false;
  only_claims_race(&(Races){guard, accesses, false});
  FOR_EACH (access, accesses->all)
    if (instruction_is_interlocked(access.instruction)) access.instruction->flags |= FLAG_RELAXED;
  accesses->is_ordered = false;
  return true;
}

bool fences_relax(Guard *guard, MemoryAccesses *accesses) {
  if (accesses->all.count > MOST_ACCESSES) return false;
  if (accesses->is_ordered) return relax_claims(guard, accesses);
  bool changed = false;
  for (int i = 0; i < accesses->all.count; i++) {
    const MemoryAccess *access = &accesses->all.items[i];
    if (instruction_is_interlocked(access->instruction) && !(access->instruction->flags & FLAG_RELAXED))
      changed |= relax(guard, accesses, access);
  }
  return changed;
}
