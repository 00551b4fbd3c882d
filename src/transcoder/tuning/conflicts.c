#include "tuning/conflicts.h"

#include "tuning/independence.h"

/* Each takes a vote of the lanes in every batch. */
enum { MOST_VOTES = 4 };

typedef struct {
  Guard *guard;
  Batch *batch;
  const Loop *loop;
  Conflicts *found;
} Search;

static bool is_claim(const MemoryAccess *access) {
  return access->instruction->op == OP_NATIVE && access->instruction->users.count;
}

static bool add_claim(Search *search, const MemoryAccess *access) {
  Instruction *claim = access->instruction;
  search->found->has_claims = true;
  if (claim->block->loop != search->loop->header) return false;
  if (!loop_is_invariant(search->loop, OPERAND(claim, 0))) return true;
  bool is_first = !search->found->ticket;
  search->found->ticket = claim;
  return is_first && instruction_is_intrinsic(claim, INTRINSIC_ATOMIC_ADD) && OPERAND(claim, 1)->op == OP_CONSTANT &&
         OPERAND(claim, 1)->integer == 1 && !loop_defines(search->loop, OPERAND(claim, 0));
}

/* As a flag is set. */
static bool always_stores_same(const Loop *loop, const Instruction *store) {
  return store->op == OP_STORE && loop_is_invariant(loop, OPERAND(store, 1));
}

static bool are_tied_by(Search *search, const MemoryAccess *first, const MemoryAccess *second, const Instruction *value) {
  return subscripts_tie_counters(search->guard, (LoopAccess){first, value}, (LoopAccess){second, value}, search->loop);
}

static bool have_equal_forms(Instruction *first, Instruction *second) {
  Affine one = affine_of(first), other = affine_of(second);
  return affine_equal(&one, &other);
}

static bool add_key(Search *search, Instruction *key) {
  FOR_EACH (known, search->found->keys)
    if (have_equal_forms(known, key)) return true;
  LIST_PUSH(search->guard->nest->arena, search->found->keys, key);
  return batch_fetch_loads_of(search->batch, key);
}

static bool add_crossing(Search *search, const MemoryAccess *access, Instruction *fixed) {
  Instruction *moving = access_index(access);
  FOR_EACH (known, search->found->crossings)
    if (have_equal_forms(known.moving, moving) && have_equal_forms(known.fixed, fixed)) return true;
  Affine rest = affine_of(moving), coefficient = affine_extract_coefficient(&rest, search->loop->trips.counter);
  int64_t step = 0;
  bool is_steady = affine_is_constant(&coefficient, &step) && step > 0 && step <= INT32_MAX;
  FOR_EACH (monomial, rest) {
    for (int i = 0; i < monomial.degree; i++) is_steady &= loop_is_invariant(search->loop, monomial.factors[i]);
  }
  LIST_PUSH(search->guard->nest->arena, search->found->crossings, ((Crossing){moving, fixed, is_steady ? step : 0}));
  return batch_fetch_loads_of(search->batch, moving) && batch_fetch_loads_of(search->batch, fixed);
}

static bool can_compare_in_batch(Search *search, const MemoryAccess *first, const MemoryAccess *second) {
  Instruction *one = access_index(first), *other = access_index(second);
  if (!one || !other || first->base != second->base || one->type->kind != TYPE_INT32 || other->type != one->type)
    return false;
  bool is_fixed = loop_is_invariant(search->loop, one), is_other_fixed = loop_is_invariant(search->loop, other);
  if (is_fixed != is_other_fixed) return add_crossing(search, is_fixed ? second : first, is_fixed ? one : other);
  return !is_fixed && have_equal_forms(one, other) && add_key(search, one);
}

static bool add_pair(Search *search, const MemoryAccess *first, const MemoryAccess *second) {
  Conflicts *found = search->found;
  bool is_alone = first == second && (first->instruction == found->ticket || always_stores_same(search->loop, first->instruction));
  /* Two spans may be one row, so that comes ahead of asking for them to be apart. */
  bool may_be_one = first->base != second->base && (first->writes || second->writes) &&
                    !((first->instruction->flags | second->instruction->flags) & FLAG_UNWRITTEN) &&
                    accesses_keep_step(search->guard, first, second, search->loop);
  if (!may_be_one && (is_alone || accesses_commute(search->guard, first, second, search->loop))) return true;
  if (first != second)
    LIST_PUSH(search->guard->nest->arena, found->orders, ((Order){first->instruction, second->instruction}));
  return may_be_one || are_tied_by(search, first, second, search->loop->trips.counter) ||
         accesses_keep_step(search->guard, first, second, search->loop) ||
         are_tied_by(search, first, second, found->ticket) ||
         (can_compare_in_batch(search, first, second) && found->keys.count + found->crossings.count <= MOST_VOTES);
}

const char *conflicts_find(Guard *guard, Batch *batch, Conflicts *conflicts) {
  Search search = {guard, batch, batch->loop, conflicts};
  MemoryAccesses accesses = accesses_of(guard->nest);
  LIST(const MemoryAccess *) own = {0};
  FOR_EACH (any, accesses.all) {
    if (!loop_defines(batch->loop, any.instruction)) continue;
    LIST_PUSH(guard->nest->arena, own, &accesses.all.items[any_index]);
    if (is_claim(&any) && !add_claim(&search, &any)) return "an inner loop waits for the results of Interlocked";
  }
  FOR_EACH (second, own) {
    for (int i = 0; i <= second_index; i++)
      if (!add_pair(&search, own.items[i], second))
        return text_format(guard->nest->arena, "iterations of an inner loop may meet in '%s'",
                           nest_name(guard->nest, (second->writes ? second : own.items[i])->element));
  }
  return NULL;
}
