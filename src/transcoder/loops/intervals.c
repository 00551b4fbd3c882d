#include "loops/intervals.h"

#include "types/types.h"

#include <limits.h>
#include <stdlib.h>

/* A larger factor is that of a hash, which is meant to overflow. */
enum { LARGEST_STRIDE = 1 << 16 };

static const Range unknown = {0};

Range range_between(Linear low, Linear high, bool is_loose) {
  return (Range){low, high, .is_known = linear_is_valid(low) && linear_is_valid(high), .is_loose = is_loose};
}

Range range_at(Linear value) {
  return range_between(value, value, false);
}

bool range_is_point(Range range) {
  return range.is_known && linear_equal(range.low, range.high);
}

Range range_of_type(const Type *type) {
  int size = type_scalar_size(type);
  int64_t count = size == (int)sizeof(int64_t) ? LARGEST_WIDE_VALUE : INT64_C(1) << (CHAR_BIT * size);
  if (type->kind == TYPE_BOOL) count = 2;
  int64_t lowest = type_is_unsigned(type) ? 0 : -count / 2;
  return range_between(linear_constant(lowest), linear_constant(lowest + count - 1), true);
}

bool range_is_within(Prover *prover, Range range, Range limits) {
  /* A range that only repeats a type's would fail at run time, however tame the data. */
  bool refused = prover->refuses_needs;
  prover->refuses_needs |= range.is_loose;
  bool is_within =
      range.is_known && prover_need(prover, limits.low, range.low) && prover_need(prover, range.high, limits.high);
  prover->refuses_needs = refused;
  return is_within;
}

bool range_is_at_least(Prover *prover, Range range, int64_t least) {
  return range_is_within(prover, range, range_between(linear_constant(least), range.high, false));
}

/* Both ends, even those of an empty range, since they are about to be computed with. */
bool range_fits_int32(Prover *prover, Range range) {
  Range limits = range_between(linear_constant(INT32_MIN), linear_constant(INT32_MAX), false);
  return range_is_within(prover, range, limits) &&
         range_is_within(prover, range_between(range.high, range.low, range.is_loose), limits);
}

Range range_add(Range left, int64_t factor, Range right) {
  if (!left.is_known || !right.is_known) return unknown;
  return range_between(linear_add(left.low, factor, factor < 0 ? right.high : right.low),
                       linear_add(left.high, factor, factor < 0 ? right.low : right.high),
                       left.is_loose || right.is_loose);
}

static Range scale(Range range, int64_t factor) {
  range.is_loose |= llabs(factor) > LARGEST_STRIDE && !range_is_point(range);
  return range_add(range_at(linear_constant(0)), factor, range);
}

/* The array that has just these two dimensions, or null. */
static Instruction *array_of_sides(const Nest *nest, const Instruction *first, const Instruction *second) {
  if (!first || !second || first->op != OP_DIMENSION || second->op != OP_DIMENSION || first->integer == second->integer)
    return NULL;
  Instruction *array = OPERAND(first, 0);
  return array->type->rank == 2 && nest_resolve(nest, array) == nest_resolve(nest, OPERAND(second, 0)) ? array : NULL;
}

static Range product_term(Prover *prover, const Term *first, const Term *second) {
  Instruction *array = array_of_sides(prover->nest, first->value, second->value);
  if (array) return range_at(prover_length(prover, array));
  if (!range_fits_int32(prover, range_at(linear_of_term(first))) ||
      !range_fits_int32(prover, range_at(linear_of_term(second))))
    return unknown;
  Range product = range_at(linear_combine(&prover->terms, TERM_PRODUCT, linear_of_term(first), linear_of_term(second)));
  Range wide = range_between(linear_constant(-LARGEST_WIDE_VALUE), linear_constant(LARGEST_WIDE_VALUE), false);
  return range_is_within(prover, product, wide) ? product : unknown;
}

static const Term *last_factor(const Term *term) {
  return term->kind == TERM_PRODUCT ? term->right.parts[0].term : term;
}

/* A product takes its factors in the order of their numbers, as (a * b) * c, so that equal products are one term. */
static Range multiply_terms(Prover *prover, const Term *first, const Term *second) {
  if (last_factor(first)->number > last_factor(second)->number) return multiply_terms(prover, second, first);
  if (second->kind != TERM_PRODUCT) return product_term(prover, first, second);
  Range rest = multiply_terms(prover, first, second->left.parts[0].term);
  return rest.is_known && rest.low.count == 1 ? product_term(prover, rest.low.parts[0].term, last_factor(second))
                                              : unknown;
}

/* Leaves at most one term and a constant. A longer sum would give the guard more products than it saves. */
static bool shorten(Prover *prover, Linear *sum) {
  if (sum->count == 1 && llabs(sum->parts[0].factor) == 1) return true;
  if (!range_fits_int32(prover, range_at(*sum))) return false;
  *sum = linear_combine(&prover->terms, TERM_SUM, *sum, linear_constant(0));
  return true;
}

static Range multiply_sums(Prover *prover, Linear first, Linear second) {
  if (!first.count) return range_at(linear_times(first.constant, second));
  if (!second.count) return range_at(linear_times(second.constant, first));
  if (!shorten(prover, &first) || !shorten(prover, &second)) return unknown;
  const Term *term = first.parts[0].term;
  Range row = range_add(range_at(linear_times(second.constant, linear_of_term(term))), second.parts[0].factor,
                        multiply_terms(prover, term, second.parts[0].term));
  return range_add(range_at(linear_times(first.constant, second)), first.parts[0].factor, row);
}

/* Sizes are positive, so this is no more than a guess at which sign to ask for. */
static bool looks_negative(Linear sum) {
  for (int i = 0; i < sum.count; i++)
    if (sum.parts[i].factor > 0) return false;
  return sum.count || sum.constant < 0;
}

Range range_multiply(Prover *prover, Range first, Range second) {
  if (!first.is_known || !second.is_known) return unknown;
  if (range_is_point(second) && !second.low.count) return scale(first, second.low.constant);
  if (range_is_point(first) && (!first.low.count || !range_is_point(second)))
    return range_multiply(prover, second, first);
  if (range_is_point(first)) return multiply_sums(prover, first.low, second.low);
  if (range_is_point(second) && looks_negative(second.low))
    return scale(range_multiply(prover, first, scale(second, -1)), -1);
  if (!range_is_at_least(prover, second, 0) || !(range_is_point(second) || range_is_at_least(prover, first, 0)))
    return unknown;
  Range low = multiply_sums(prover, first.low, second.low), high = multiply_sums(prover, first.high, second.high);
  return low.is_known && high.is_known ? range_between(low.low, high.high, first.is_loose || second.is_loose) : unknown;
}

Range range_divide(Prover *prover, Range dividend, Range divisor) {
  if (!range_fits_int32(prover, divisor) || !range_is_at_least(prover, divisor, 1) ||
      !range_is_at_least(prover, dividend, 0))
    return unknown;
  bool are_constant = !dividend.low.count && !dividend.high.count && !divisor.low.count && !divisor.high.count;
  if (are_constant && divisor.high.constant > 0)
    return range_between(linear_constant(dividend.low.constant / divisor.high.constant),
                         linear_constant(dividend.high.constant / divisor.low.constant), false);
  if (!range_fits_int32(prover, dividend)) return unknown;
  return range_between(linear_combine(&prover->terms, TERM_QUOTIENT, dividend.low, divisor.high),
                       linear_combine(&prover->terms, TERM_QUOTIENT, dividend.high, divisor.low), dividend.is_loose);
}

Range range_join(Prover *prover, Range first, Range second) {
  if (!first.is_known || !second.is_known) return unknown;
  return range_between(linear_combine(&prover->terms, TERM_LEAST, first.low, second.low),
                       linear_combine(&prover->terms, TERM_GREATEST, first.high, second.high),
                       first.is_loose || second.is_loose);
}
