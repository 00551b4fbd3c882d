#include "request/formulas.h"

#include "satellites/satellite.h"

#include <string.h>

/* Far above any offset, and low enough that sums of a few cannot overflow. */
#define MOST_MAGNITUDE (INT64_C(1) << 52)

enum { THREAD_INDEX, BLOCK_INDEX, BLOCK_SIZE };

static const Affine unknown = {0};

static Affine constant(int64_t value) {
  return (Affine){.constant = value, .is_known = value >= -MOST_MAGNITUDE && value <= MOST_MAGNITUDE};
}

static Affine variable(int32_t number, int64_t lowest, int64_t highest, bool is_free) {
  if (highest - lowest > INT32_MAX) return unknown;
  return (Affine){lowest, highest > lowest, true, {{1, (int32_t)(highest - lowest), (int16_t)number, is_free}}};
}

static int64_t extreme(const Affine *affine, bool is_highest) {
  int64_t value = affine->constant;
  for (const AffineTerm *term = affine->terms; term < affine->terms + affine->count; term++)
    if ((term->factor > 0) == is_highest) value += term->factor * term->last;
  return value;
}

int64_t affine_lowest(const Affine *affine) {
  return extreme(affine, false);
}

int64_t affine_highest(const Affine *affine) {
  return extreme(affine, true);
}

static int32_t find_term(const Affine *affine, int32_t number) {
  int32_t i = 0;
  while (i < affine->count && affine->terms[i].number != number) i++;
  return i;
}

/* sum + factor * addend */
static Affine add_multiple(Affine sum, int64_t factor, const Affine *addend) {
  double scale = (double)(factor < 0 ? -factor : factor);
  if (scale * (double)affine_highest(addend) > (double)MOST_MAGNITUDE ||
      scale * (double)affine_lowest(addend) < -(double)MOST_MAGNITUDE)
    return unknown;
  sum.constant += factor * addend->constant;
  for (int32_t i = 0; factor != 0 && i < addend->count; i++) {
    AffineTerm term = addend->terms[i];
    int32_t place = find_term(&sum, term.number);
    if (place == MOST_AFFINE_TERMS) return unknown;
    term.factor = term.factor * factor + (place < sum.count ? sum.terms[place].factor : 0);
    if (place == sum.count) sum.count++;
    sum.terms[place] = term;
    if (term.factor == 0) sum.terms[place] = sum.terms[--sum.count];
  }
  return sum;
}

static bool fits(const Affine *value, int32_t bits) {
  int32_t magnitude_bits = bits < 0 ? -bits - 1 : bits;
  int64_t limit = magnitude_bits < 52 ? INT64_C(1) << magnitude_bits : MOST_MAGNITUDE;
  return value->is_known && affine_lowest(value) >= (bits < 0 ? -limit : 0) && affine_highest(value) < limit;
}

static int32_t size_of(HybFormula formula) {
  return ((formula.bits < 0 ? -formula.bits : formula.bits) + 7) / 8;
}

static Affine read_integer(const void *base, int64_t offset, HybFormula formula) {
  int32_t spare_bits = 64 - 8 * size_of(formula);
  uint64_t bits = 0;
  memcpy(&bits, (const uint8_t *)base + offset + formula.right, (size_t)size_of(formula));
  return constant(formula.bits < 0 ? (int64_t)(bits << spare_bits) >> spare_bits : (int64_t)bits);
}

/* The host's side of a resident object may be out of date. Statics are resident only if they never change. */
static Affine read_field(const HybLaunch *launch, const HybEntryPoint *entry, HybFormula formula) {
  const HybRelocation statics = {.target = launch->statics_buffer, .target_offset = launch->statics_offset};
  const HybRelocation *way =
      formula.left < 0 ? &statics : sizes_relocation(launch, entry->parameters[formula.left].offset);
  if (way == NULL || way->target == HYB_NO_BUFFER || formula.right < 0) return unknown;
  const HybBuffer *buffer = &launch->buffers[way->target];
  if (buffer->resident != NULL && way != &statics) return unknown;
  const void *host = buffer->resident != NULL ? buffer->resident->host : buffer->host;
  int64_t size = buffer->resident != NULL ? buffer->resident->size : buffer->size;
  if (host == NULL || way->target_offset < 0 || way->target_offset > size - formula.right - size_of(formula))
    return unknown;
  return read_integer(host, way->target_offset, formula);
}

static Affine read_thread_value(const HybShape *shape, HybFormula formula, int32_t number) {
  if (shape == NULL) return unknown;
  int32_t size =
      (formula.left == THREAD_INDEX || formula.left == BLOCK_SIZE ? shape->block : shape->grid)[formula.right];
  if (size < 1) return unknown;
  return formula.left <= BLOCK_INDEX ? variable(number, 0, size - 1, true) : constant(size);
}

static Affine choose_extreme(const Affine *left, const Affine *right, bool is_greatest, int32_t number) {
  Affine excess = add_multiple(*left, -1, right);
  if (!excess.is_known) return unknown;
  if (affine_lowest(&excess) >= 0) return is_greatest ? *left : *right;
  if (affine_highest(&excess) <= 0) return is_greatest ? *right : *left;
  const Affine *low = (affine_lowest(left) > affine_lowest(right)) == is_greatest ? left : right;
  const Affine *high = (affine_highest(left) > affine_highest(right)) == is_greatest ? left : right;
  return variable(number, affine_lowest(low), affine_highest(high), false);
}

/* It is a single inequality only where the difference keeps its sign. */
static Affine differs(const Affine *left, const Affine *right) {
  Affine difference = add_multiple(*left, -1, right);
  if (!difference.is_known) return unknown;
  if (affine_lowest(&difference) >= 0) return add_multiple(constant(-1), 1, &difference);
  return affine_highest(&difference) <= 0 ? add_multiple(constant(-1), -1, &difference) : unknown;
}

/* Its last value is that of the test that ends the loop. */
static Affine count_iterations(const Affine *first_test, const Affine *fall, int32_t number) {
  int64_t most = affine_highest(first_test);
  if (most < 0) return constant(0);
  return fall->count == 0 && fall->constant > 0 ? variable(number, 0, most / fall->constant + 1, true) : unknown;
}

static bool fails_at_last(Affine test, int32_t counter) {
  int32_t place = find_term(&test, counter);
  if (place < test.count) {
    test.constant += test.terms[place].factor * test.terms[place].last;
    test.terms[place] = test.terms[--test.count];
  }
  return affine_highest(&test) < 0;
}

static bool never_rises(const Affine *condition, int32_t counter) {
  for (const AffineTerm *term = condition->terms; term < condition->terms + condition->count; term++)
    if (!term->is_free || (term->number == counter && term->factor > 0)) return false;
  return true;
}

static Affine combine(HybFormula formula, int32_t number, const Affine *left, const Affine *right) {
  if (!left->is_known || !right->is_known) return unknown;
  switch (formula.operation) {
  case HYB_FORMULA_ADD: return add_multiple(*left, 1, right);
  case HYB_FORMULA_SUBTRACT: return add_multiple(*left, -1, right);
  case HYB_FORMULA_MULTIPLY:
    if (left->count == 0) return add_multiple(constant(0), left->constant, right);
    return right->count == 0 ? add_multiple(constant(0), right->constant, left) : unknown;
  case HYB_FORMULA_DIVIDE:
    if (right->count > 0 || right->constant <= 0) return unknown;
    if (right->constant == 1) return *left;
    return variable(number, affine_lowest(left) / right->constant, affine_highest(left) / right->constant, false);
  case HYB_FORMULA_MINIMUM: return choose_extreme(left, right, false, number);
  case HYB_FORMULA_MAXIMUM: return choose_extreme(left, right, true, number);
  case HYB_FORMULA_DIFFERS: return differs(left, right);
  case HYB_FORMULA_COUNTER: return count_iterations(left, right, number);
  case HYB_FORMULA_TEST: return fails_at_last(*left, formula.right) ? constant(0) : unknown;
  case HYB_FORMULA_WHILE: return never_rises(left, formula.right) ? *left : unknown;
  default: return unknown;
  }
}

static Affine evaluate(const HybLaunch *launch, const HybEntryPoint *entry, const HybShape *shape, const Affine *values,
                       int32_t number) {
  HybFormula formula = entry->accesses.formulas[number];
  int64_t count = 0;
  switch (formula.operation) {
  case HYB_FORMULA_UNKNOWN: return unknown;
  case HYB_FORMULA_CONSTANT: return constant(formula.left);
  case HYB_FORMULA_ARGUMENT: return read_integer(launch->arguments, entry->parameters[formula.left].offset, formula);
  case HYB_FORMULA_FIELD: return read_field(launch, entry, formula);
  case HYB_FORMULA_COUNT:
    return sizes_resident_count(launch, entry->parameters[formula.left].offset, &count) ? constant(count) : unknown;
  case HYB_FORMULA_THREAD: return read_thread_value(shape, formula, number);
  default: return combine(formula, number, &values[formula.left], &values[formula.right]);
  }
}

void formulas_evaluate(const HybLaunch *launch, const HybEntryPoint *entry, const HybShape *shape, Affine *values) {
  bool is_refuted[HYB_MOST_FORMULAS] = {0};
  for (int32_t number = 0; number < entry->accesses.formula_count; number++) {
    HybFormula formula = entry->accesses.formulas[number];
    Affine *value = &values[number];
    *value = is_refuted[number] ? unknown : evaluate(launch, entry, shape, values, number);
    value->is_known = fits(value, formula.bits);
    /* The loop may run for longer than was thought, so all that followed from its counter is taken back. */
    if (formula.operation == HYB_FORMULA_TEST && !value->is_known && values[formula.right].is_known) {
      is_refuted[formula.right] = true;
      number = formula.right - 1;
    }
  }
}
