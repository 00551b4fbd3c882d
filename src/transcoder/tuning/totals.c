/* totals.c: an atomic operation whose result is dropped, and whose order among its like does not matter, can wait
 * until the loop ends, unless the same iteration goes on to touch that memory in some other way. */
#include "tuning/views.h"

#include "types/layout.h"
#include "types/types.h"

#include <hybridizer/bins_size.h>

enum { MOST_BINS_VIEWS = 4, MOST_TOTALS = 16 };

static AtomicOperator operation_of(const Touch *touch) {
  const Instruction *native = touch->instruction;
  if (!instruction_is_interlocked(native) || type_scalar_size(native->type) < 4 || instruction_is_exchange(native))
    return ATOMIC_NONE;
  return instruction_atomic_operator(native);
}

static bool can_wait(Guard *guard, const Touches *touches, const Touch *touch, bool is_trial) {
  for (int i = 0; i < touches->all.count; i++) {
    const Touch *other = &touches->all.items[i];
    bool commutes = operation_of(other) == operation_of(touch) && other->instruction->type == touch->instruction->type;
    if (!commutes && touch_may_precede(touch, other) && !touches_separate(guard, touch, other, is_trial)) return false;
  }
  return true;
}

static bool count_bins(Prover *prover, const Touch *touch, Linear *count) {
  Extent extent;
  bool is_tight = false;
  if (!touch->index || touch->element->type->element != touch->instruction->type ||
      !touch_extent(prover, touch, &extent, &is_tight) || !prover_need(prover, linear_constant(0), extent.low))
    return false;
  *count = linear_plus(extent.high, 1);
  return linear_is_valid(*count) &&
         linear_lowest(*count) <= HYB_BINS_BYTES / type_scalar_size(touch->instruction->type);
}

static const char *add_touch(Guard *guard, const Touches *touches, const Touch *touch, Views *views) {
  Region *region = guard->region;
  Instruction *address = OPERAND(touch->instruction, 0);
  View wanted = {.kind = region_is_invariant(region, address) ? VIEW_TOTAL : VIEW_BINS,
                 .operation = operation_of(touch)};
  if (!wanted.operation) return "the order of such operations matters";
  if (!(touch->instruction->flags & FLAG_RELAXED)) return "another iteration may read what it changes";
  if (!can_wait(guard, touches, touch, true)) return "the iteration may go on to use what it changed";
  if (touch_is_in_step(region, touch)) return "each iteration has an element of its own";
  if (wanted.kind == VIEW_BINS && !count_bins(&guard->prover, touch, &wanted.amount))
    return "the number of its bins is not known to be small";
  View *view = NULL;
  FOR_EACH (other, views->all) {
    const Touch *first = other.touches.items[0];
    bool is_same = wanted.kind == VIEW_BINS ? first->base == touch->base : OPERAND(first->instruction, 0) == address;
    if (is_same && other.kind == wanted.kind && other.operation == wanted.operation)
      view = &views->all.items[other_index];
  }
  if (!view && views_count(views, wanted.kind) == (wanted.kind == VIEW_BINS ? MOST_BINS_VIEWS : MOST_TOTALS))
    return "the loop has too many of them";
  if (wanted.kind == VIEW_BINS) guard_accept(guard);
  can_wait(guard, touches, touch, false);
  if (!view) {
    LIST_PUSH(region->arena, views->all, wanted);
    view = &LIST_LAST(views->all);
  }
  view->amount = linear_combine(&guard->prover.terms, TERM_GREATEST, view->amount, wanted.amount);
  LIST_PUSH(region->arena, view->touches, touch);
  return NULL;
}

static int bins_shares(const Views *views) {
  int shares = 1;
  while (shares < views_count(views, VIEW_BINS)) shares *= 2;
  return shares;
}

void views_find_totals(Guard *guard, const Touches *touches, Views *views) {
  for (int i = 0; i < touches->all.count; i++) {
    const Touch *touch = &touches->all.items[i];
    const char *reason =
        instruction_is_interlocked(touch->instruction) ? add_touch(guard, touches, touch, views) : NULL;
    if (reason) views->atomic_reason = reason;
  }
}

static void collect(const Touch *touch, const Views *views, const View *view, Instruction *into) {
  Builder builder = builder_before(touch->instruction);
  Instruction *value = OPERAND(touch->instruction, 1), *operation = build_int32(&builder, view->operation);
  if (view->kind == VIEW_TOTAL)
    build_intrinsic(&builder, INTRINSIC_ADD_TO_TOTAL, NULL, OPERANDS(into, value, operation));
  else
    build_intrinsic(&builder, INTRINSIC_ADD_TO_BINS, NULL,
                    OPERANDS(into, touch->index, value, operation, build_int32(&builder, bins_shares(views))));
  instruction_remove(touch->instruction);
}

void view_apply_total(Guard *guard, const Views *views, const View *view) {
  Region *region = guard->region;
  Arena *arena = region->arena;
  const Touch *first = view->touches.items[0];
  Instruction *address = OPERAND(first->instruction, 0), *own = NULL;
  const char *name = text_format(arena, "own_%s", region_name(region, address));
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
  FOR_EACH (touch, view->touches) collect(touch, views, view, own);
}
