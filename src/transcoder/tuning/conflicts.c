#include "tuning/conflicts.h"

#include "tuning/independence.h"

#include <stdlib.h>

/* Each takes a vote of the lanes in every batch. */
enum { MOST_VOTES = 4 };
/* Subscripts are known modulo 2^32, which no batch of such steps comes near. */
enum { MOST_DISTANCE = 1 << 16 };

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

/* It keeps a place up to date with a value that the loop carries, as accumulators.h has it. */
static Instruction *mirrored_phi(const Search *search, const Instruction *store) {
  const Loop *loop = search->loop;
  if (store->op != OP_STORE || !loop_is_invariant(loop, OPERAND(store, 0)) || !loop_always_runs(loop, store->block))
    return NULL;
  FOR_EACH (phi, search->batch->carried)
    if (phi->operands.count == 2 &&
        OPERAND(phi, !block_predecessor_index(loop->header, loop->entering)) == OPERAND(store, 1))
      return phi;
  return NULL;
}

static bool are_tied_by(Search *search, const MemoryAccess *first, const MemoryAccess *second,
                        const Instruction *value) {
  return subscripts_tie_counters(search->guard, (LoopAccess){first, value}, (LoopAccess){second, value}, search->loop);
}

static bool add_key(Search *search, Instruction *key) {
  FOR_EACH (known, search->found->keys)
    if (affine_values_equal(known, key)) return true;
  LIST_PUSH(search->guard->nest->arena, search->found->keys, key);
  return batch_fetch_loads_of(search->batch, key);
}

/* How far a subscript moves in each iteration; 0 unless that is a small constant. */
static int64_t step_of(const Loop *loop, Affine subscript) {
  Affine coefficient = affine_extract_coefficient(&subscript, loop->trips.counter);
  int64_t step = 0;
  bool is_steady = affine_is_constant(&coefficient, &step) && llabs(step) <= MOST_DISTANCE;
  FOR_EACH (monomial, subscript) {
    for (int i = 0; i < monomial.degree; i++) is_steady &= loop_is_invariant(loop, monomial.factors[i]);
  }
  return is_steady ? step : 0;
}

static bool add_crossing(Search *search, const MemoryAccess *access, Instruction *fixed) {
  Instruction *moving = access_index(access);
  FOR_EACH (known, search->found->crossings)
    if (affine_values_equal(known.moving, moving) && affine_values_equal(known.fixed, fixed)) return true;
  int64_t step = step_of(search->loop, affine_of(moving));
  LIST_PUSH(search->guard->nest->arena, search->found->crossings, ((Crossing){moving, fixed, step > 0 ? step : 0}));
  return batch_fetch_loads_of(search->batch, moving) && batch_fetch_loads_of(search->batch, fixed);
}

static bool can_compare_in_batch(Search *search, const MemoryAccess *first, const MemoryAccess *second) {
  Instruction *one = access_index(first), *other = access_index(second);
  if (!one || !other || first->base != second->base || one->type->kind != TYPE_INT32 || other->type != one->type)
    return false;
  bool is_fixed = loop_is_invariant(search->loop, one), is_other_fixed = loop_is_invariant(search->loop, other);
  if (is_fixed != is_other_fixed) return add_crossing(search, is_fixed ? second : first, is_fixed ? one : other);
  return !is_fixed && affine_values_equal(one, other) && add_key(search, one);
}

/* Only a later iteration can store to what it loads: a[j] = f(a[j + 1]). */
static bool reads_ahead(Search *search, const MemoryAccess *load, const MemoryAccess *store) {
  if (load->instruction->op != OP_LOAD || !load->has_invariant_base || load->base != store->base) return false;
  Affine read = access_subscript(load), written = access_subscript(store), difference = affine_add(&read, -1, &written);
  int64_t distance = 0, step = step_of(search->loop, written);
  if (!affine_is_constant(&difference, &distance) || llabs(distance) > MOST_DISTANCE || distance * step <= 0 ||
      !batch_fetch(search->batch, load->instruction))
    return false;
  LIST_PUSH(search->guard->nest->arena, search->found->early_loads, load->instruction);
  return true;
}

static bool add_pair(Search *search, const MemoryAccess *first, const MemoryAccess *second) {
  Conflicts *found = search->found;
  if (mirrored_phi(search, first->instruction) || mirrored_phi(search, second->instruction))
    return first == second || accesses_commute(search->guard, first, second, search->loop);
  bool is_alone =
      first == second && (first->instruction == found->ticket || always_stores_same(search->loop, first->instruction));
  /* Two spans may be one row, so that comes ahead of asking for them to be apart. */
  bool may_be_one = first->base != second->base && (first->writes || second->writes) &&
                    !((first->instruction->flags | second->instruction->flags) & FLAG_UNWRITTEN) &&
                    accesses_keep_step(search->guard, first, second, search->loop);
  if (!may_be_one && (is_alone || accesses_commute(search->guard, first, second, search->loop))) return true;
  if (first != second)
    LIST_PUSH(search->guard->nest->arena, found->orders, ((Order){first->instruction, second->instruction}));
  return may_be_one || are_tied_by(search, first, second, search->loop->trips.counter) ||
         reads_ahead(search, first, second) || accesses_keep_step(search->guard, first, second, search->loop) ||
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
    Mirror mirror = {any.instruction, mirrored_phi(&search, any.instruction)};
    if (mirror.phi) LIST_PUSH(guard->nest->arena, conflicts->mirrors, mirror);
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
