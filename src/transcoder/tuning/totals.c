/* totals.c: an atomic operation whose result is dropped, and whose order among its like does not matter, can wait
 * until the loop ends, unless the same iteration goes on to touch that memory in some other way. */
#include "tuning/views.h"

#include "types/layout.h"
#include "types/types.h"

#include <hybridizer/bins_size.h>

enum { MOST_BINS_VIEWS = 4, MOST_TOTALS = 16 };

static AtomicOperator operation_of(const MemoryAccess *access) {
  const Instruction *native = access->instruction;
  if (!instruction_is_interlocked(native) || type_scalar_size(native->type) < 4 || instruction_is_exchange(native))
    return ATOMIC_NONE;
  return instruction_atomic_operator(native);
}

static bool can_wait(Guard *guard, const MemoryAccesses *accesses, const MemoryAccess *access, bool is_trial) {
  for (int i = 0; i < accesses->all.count; i++) {
    const MemoryAccess *other = &accesses->all.items[i];
    bool commutes =
        operation_of(other) == operation_of(access) && other->instruction->type == access->instruction->type;
    if (!commutes && access_may_precede(access, other) && !accesses_separate(guard, access, other, is_trial))
      return false;
  }
  return true;
}

static bool count_bins(Prover *prover, const MemoryAccess *access, Linear *count) {
  Extent extent;
  bool is_tight = false;
  if (!access_index(access) || access->element->type->element != access->instruction->type ||
      !access_extent(prover, access, &extent, &is_tight) || !prover_need(prover, linear_constant(0), extent.low))
    return false;
  *count = linear_plus(extent.high, 1);
  return linear_is_valid(*count) &&
         linear_lowest(*count) <= HYB_BINS_BYTES / type_scalar_size(access->instruction->type);
}

static const char *add_access(Guard *guard, const MemoryAccesses *accesses, const MemoryAccess *access, Views *views) {
  Nest *nest = guard->nest;
  Instruction *address = OPERAND(access->instruction, 0);
  View wanted = {.kind = nest_is_invariant(nest, address) ? VIEW_TOTAL : VIEW_BINS, .operation = operation_of(access)};
  if (!wanted.operation) return "the order of such operations matters";
  if (!(access->instruction->flags & FLAG_RELAXED)) return "another iteration may read what it changes";
  if (!can_wait(guard, accesses, access, true)) return "the iteration may go on to use what it changed";
  if (access_is_consecutive(nest, access)) return "each iteration has an element of its own";
  if (wanted.kind == VIEW_BINS && !count_bins(&guard->prover, access, &wanted.amount))
    return "the number of its bins is not known to be small";
  View *view = NULL;
  FOR_EACH (other, views->all) {
    const MemoryAccess *first = other.accesses.items[0];
    bool is_same = wanted.kind == VIEW_BINS ? first->base == access->base : OPERAND(first->instruction, 0) == address;
    if (is_same && other.kind == wanted.kind && other.operation == wanted.operation)
      view = &views->all.items[other_index];
  }
  if (!view && views_count(views, wanted.kind) == (wanted.kind == VIEW_BINS ? MOST_BINS_VIEWS : MOST_TOTALS))
    return "the loop has too many of them";
  if (wanted.kind == VIEW_BINS) guard_accept(guard);
  can_wait(guard, accesses, access, false);
  if (!view) {
    LIST_PUSH(nest->arena, views->all, wanted);
    view = &LIST_LAST(views->all);
  }
  view->amount = linear_combine(&guard->prover.terms, TERM_GREATEST, view->amount, wanted.amount);
  LIST_PUSH(nest->arena, view->accesses, access);
  return NULL;
}

static int bins_shares(const Views *views) {
  int shares = 1;
  while (shares < views_count(views, VIEW_BINS)) shares *= 2;
  return shares;
}

void views_find_totals(Guard *guard, const MemoryAccesses *accesses, Views *views) {
  for (int i = 0; i < accesses->all.count; i++) {
    const MemoryAccess *access = &accesses->all.items[i];
    const char *reason =
        instruction_is_interlocked(access->instruction) ? add_access(guard, accesses, access, views) : NULL;
    if (reason) views->atomic_reason = reason;
  }
}

static void collect(const MemoryAccess *access, const Views *views, const View *view, Instruction *into) {
  Builder builder = builder_before(access->instruction);
  Instruction *value = OPERAND(access->instruction, 1), *operation = build_int32(&builder, view->operation);
  if (view->kind == VIEW_TOTAL)
    build_intrinsic(&builder, INTRINSIC_ADD_TO_TOTAL, NULL, OPERANDS(into, value, operation));
  else
    build_intrinsic(&builder, INTRINSIC_ADD_TO_BINS, NULL,
                    OPERANDS(into, access_index(access), value, operation, build_int32(&builder, bins_shares(views))));
  instruction_remove(access->instruction);
}

void view_apply_total(Guard *guard, const Views *views, const View *view) {
  Nest *nest = guard->nest;
  Arena *arena = nest->arena;
  const MemoryAccess *first = view->accesses.items[0];
  Instruction *address = OPERAND(first->instruction, 0), *own = NULL;
  const char *name = text_format(arena, "own_%s", nest_name(nest, address));
  Builder *builder = &guard->builder;
  Instruction *operation = build_int32(builder, view->operation);
  if (view->kind == VIEW_TOTAL) {
    own = view_pass(guard, INTRINSIC_VIEW_TOTAL, OPERANDS(guard_value(guard, address), operation), name);
  } else {
    Instruction *count = guard_sum(guard, view->amount), *start = guard_address(guard, first->base, linear_constant(0));
    Instruction *bins = build_intrinsic(builder, INTRINSIC_FIRST_ELEMENTS, type_array_of(first->instruction->type, 1),
                                        OPERANDS(start, count));
    own = view_pass(guard, INTRINSIC_VIEW_BINS, OPERANDS(bins, operation, build_int32(builder, bins_shares(views))),
                    name);
  }
  FOR_EACH (access, view->accesses) collect(access, views, view, own);
}
