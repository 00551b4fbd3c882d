/* Subscripts are compared by the range of their difference, as in Blume and Eigenmann's range test. With a loop
 * over j, the write a[i*n + j] and the read a[i*n + k] never meet if j starts above k. The writes a[3*j] and a[3*j + 2]
 * meet only at equal j, since the rest of their difference is smaller than the stride. And a[k*n + j] meets itself only
 * at equal j, whatever k is, since j moves by less than a row. */
#include "loops/dependences.h"

#include "types/layout.h"

#include <stdlib.h>

/* Different arrays */

/* It is an element of an array itself, or of a span that was made of one in this function. */
static bool is_in_known_array(const MemoryAccess *access) {
  return access->base && access->base->type->kind == TYPE_ARRAY;
}

static bool differ_in_type(const MemoryAccess *first, const MemoryAccess *second) {
  return is_in_known_array(first) && is_in_known_array(second) &&
         instruction_address_root(first->element) != instruction_address_root(second->element) &&
         !elements_may_overlap(first->element->type->element, second->element->type->element);
}

static bool differ_in_member(const MemoryAccess *first, const MemoryAccess *second) {
  if (!first->element || !second->element) return false;
  const Instruction *one = OPERAND(first->instruction, 0), *other = OPERAND(second->instruction, 0);
  return one->op == OP_FIELD && other->op == OP_FIELD && one->field != other->field &&
         one->field->owner == other->field->owner && one->field->owner->kind != TYPE_CLASS &&
         !type_layout(one->field->owner)->is_explicit;
}

/* No less than either sum, and shorter than their maximum would be. Not valid if a term may be negative. */
static Linear greatest_by_terms(const Guard *guard, Linear first, Linear second) {
  Linear excess = linear_add(second, -1, first);
  if (!linear_is_valid(excess)) return excess;
  first = linear_plus(first, excess.constant > 0 ? excess.constant : 0);
  for (int i = 0; i < excess.count; i++) {
    Linear term = linear_of_term(excess.parts[i].term);
    if (!guard_knows(guard, term)) return (Linear){.count = -1};
    if (excess.parts[i].factor > 0) first = linear_add(first, excess.parts[i].factor, term);
  }
  return first;
}

static Linear least_of(Guard *guard, Linear first, Linear second) {
  if (guard_knows(guard, linear_add(second, -1, first))) return first;
  if (guard_knows(guard, linear_add(first, -1, second))) return second;
  return linear_combine(&guard->prover.terms, TERM_LEAST, first, second);
}

static void widen_extent(Guard *guard, Extent *extent, const Extent *more) {
  extent->low = least_of(guard, extent->low, more->low);
  Linear high = greatest_by_terms(guard, extent->high, more->high);
  bool is_exact = linear_equal(high, extent->high) || linear_equal(high, more->high);
  if (!is_exact && (!linear_is_valid(high) || extent->base->type->kind != TYPE_ARRAY))
    high = linear_combine(&guard->prover.terms, TERM_GREATEST, extent->high, more->high);
  else
    extent->may_pass_end |= !is_exact;
  extent->high = high;
}

static bool extent_covers(const Extent *outer, const Extent *inner) {
  return outer->base == inner->base && linear_is_at_most(outer->low, inner->low) &&
         linear_is_at_most(inner->high, outer->high);
}

static bool is_known(const Guard *guard, const Separation *wanted) {
  FOR_EACH (known, guard->separations) {
    bool covers = (extent_covers(&known.first, &wanted->first) && extent_covers(&known.second, &wanted->second)) ||
                  (extent_covers(&known.first, &wanted->second) && extent_covers(&known.second, &wanted->first));
    if (covers && !known.may_coincide) return true;
  }
  return guard->earlier && is_known(guard->earlier, wanted);
}

static void require_separation(Guard *guard, Separation wanted) {
  if (is_known(guard, &wanted)) return;
  FOR_EACH (known, guard->separations) {
    bool is_swapped = known.first.base == wanted.second.base && known.second.base == wanted.first.base;
    bool is_alike = known.first.base == wanted.first.base && known.second.base == wanted.second.base;
    if ((!is_swapped && !is_alike) || known.may_coincide) continue;
    widen_extent(guard, &known.first, is_swapped ? &wanted.second : &wanted.first);
    widen_extent(guard, &known.second, is_swapped ? &wanted.first : &wanted.second);
    guard->separations.items[known_index] = known;
    return;
  }
  LIST_PUSH(guard->nest->arena, guard->separations, wanted);
}

/* An array's extent starts at its first element, so a guard that set a span of it apart would hardly ever pass. */
static bool is_part_of(const Nest *nest, Instruction *pointer, Instruction *array) {
  return nest_resolve(nest, instruction_address_root(nest_resolve(nest, pointer))) == nest_resolve(nest, array);
}

bool accesses_separate(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, bool is_trial) {
  if (differ_in_type(first, second) || differ_in_member(first, second)) return true;
  if (first->field || second->field)
    return first->field != second->field && (first->field || first->is_in_array) &&
           (second->field || second->is_in_array);
  if (!first->has_invariant_base || !second->has_invariant_base) return false;
  if (first->row || second->row) return first->base != second->base || !first->row || !second->row;
  if (first->base == second->base || is_part_of(guard->nest, first->base, second->base) ||
      is_part_of(guard->nest, second->base, first->base))
    return false;
  Separation wanted = {0};
  bool is_tight = false;
  for (int side = 0; side < 2; side++) {
    if (!access_extent(&guard->prover, side ? second : first, side ? &wanted.second : &wanted.first, &is_tight))
      return false;
    if (!is_trial) guard_accept(guard);
    /* Nothing else lies in the first elements of an array. */
    Extent *extent = side ? &wanted.second : &wanted.first;
    if (extent->base->type->kind == TYPE_ARRAY) extent->low = linear_constant(0);
  }
  if (!is_trial) require_separation(guard, wanted);
  return true;
}

/* One array */

typedef struct {
  const MemoryAccess *access;
  Affine varying; /* the part of its subscript that need not be the same for the other access */
} Side;

/* The first subscript minus the second. */
typedef struct {
  Prover *prover;
  Side sides[2];
  Affine fixed;
} Difference;

static bool varies_in(const void *scope, Instruction *value) {
  return scope ? !loop_is_invariant(scope, value) : value->block && value->block->loop;
}

/* An argument may be a device pointer into the middle of another, but an array that is held in memory is .NET's. */
static bool is_whole_array(const MemoryAccess *access) {
  return access->base->type->kind == TYPE_ARRAY && access->base->op == OP_LOAD && !access->has_invariant_base;
}

/* They have one base, or else index whole arrays, which are the same or apart. */
static bool subscripts_are_comparable(const MemoryAccess *first, const MemoryAccess *second, const Loop *scope) {
  if (!first->base || !second->base || !first->row != !second->row) return false;
  if (first->base == second->base && !varies_in(scope, first->base)) return true;
  return first->base->type == second->base->type && (is_whole_array(first) || is_whole_array(second));
}

static Difference difference_of(Guard *guard, const MemoryAccess *first, const MemoryAccess *second,
                                const Loop *scope) {
  prover_start(&guard->prover);
  Affine one = access_subscript(first), other = access_subscript(second);
  Difference difference = {.prover = &guard->prover,
                           .sides = {{first, affine_extract(&one, (ValueTest){varies_in, scope})},
                                     {second, affine_extract(&other, (ValueTest){varies_in, scope})}}};
  difference.fixed = affine_add(&one, -1, &other);
  return difference;
}

static Range range_at_access(Prover *prover, const Affine *form, const MemoryAccess *access) {
  return range_of_form(prover, form, facts_at(prover, access->instruction->block));
}

static Range range_of_difference(const Difference *difference) {
  const Side *first = &difference->sides[0], *second = &difference->sides[1];
  Affine own = affine_add(&first->varying, 1, &difference->fixed);
  Range range = range_at_access(difference->prover, &own, first->access);
  return range_add(range, -1, range_at_access(difference->prover, &second->varying, second->access));
}

static bool is_smaller_than(Prover *prover, Range range, Linear size) {
  return range_is_within(prover, range,
                         range_between(linear_plus(linear_times(-1, size), 1), linear_plus(size, -1), false));
}

/* Subscripts are only known modulo 2^32. */
static bool cannot_wrap(const Difference *difference) {
  return is_smaller_than(difference->prover, range_of_difference(difference), linear_constant(INT64_C(1) << 32));
}

static int degree_of(const Term *term) {
  return term->kind == TERM_PRODUCT ? degree_of(term->left.parts[0].term) + 1 : 1;
}

/* It would hold only for tiny sizes, as n * n <= 3 * n does. A bound that keeps a sum from overflowing is none such. */
static bool limits_sizes(Linear need) {
  int added = 0, subtracted = 0;
  for (int i = 0; i < need.count; i++) {
    int degree = degree_of(need.parts[i].term), *highest = need.parts[i].factor > 0 ? &added : &subtracted;
    if (degree > *highest) *highest = degree;
  }
  return subtracted > added && need.constant < LARGEST_LIKELY_SIZE;
}

static bool accept_if_possible(Guard *guard) {
  if (guard_contradicts(guard)) return false;
  FOR_EACH (need, guard->prover.needs)
    if (limits_sizes(need) && !guard_knows(guard, need)) return false;
  guard_accept(guard);
  return true;
}

/* It holds for all sizes that are large enough. To ask for anything else would be to ask for what is likely false. */
static bool is_likely_positive(Linear sum) {
  for (int i = 0; i < sum.count; i++)
    if (sum.parts[i].factor < 0) return false;
  return linear_is_valid(sum);
}

bool subscripts_differ(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, const Loop *scope) {
  if (!subscripts_are_comparable(first, second, scope)) return false;
  Difference difference = difference_of(guard, first, second, scope);
  Range range = range_of_difference(&difference);
  if (!range.is_known) return false;
  if (!is_likely_positive(range.low) || linear_highest(range.low) < 1)
    range = range_add(range_at(linear_constant(0)), -1, range);
  return is_likely_positive(range.low) && range_is_at_least(&guard->prover, range, 1) && cannot_wrap(&difference) &&
         accept_if_possible(guard);
}

/* The size of a stride that stays the same throughout the nest. Not valid for any other. */
static Linear size_of_stride(const Difference *difference, const Affine *stride) {
  Range range = range_of_form(difference->prover, stride, (FactList){0});
  if (!range_is_point(range)) return (Linear){.count = -1};
  bool is_negative = range.low.count ? !is_likely_positive(range.low) : range.low.constant < 0;
  return linear_times(is_negative ? -1 : 1, range.low);
}

/* The difference is stride * (first counter - second counter) + rest, which cannot be 0 if the rest is too small to
 * make up for a step of the counters. */
static bool stride_outweighs_rest(Difference rest, LoopAccess first, LoopAccess second) {
  Affine stride = affine_extract_coefficient(&rest.sides[0].varying, first.counter);
  Affine other = affine_extract_coefficient(&rest.sides[1].varying, second.counter);
  if (!stride.count || !affine_equal(&stride, &other)) return false;
  int64_t constant = 0;
  /* That would be to ask two offsets to be nearly equal. */
  if (affine_is_constant(&stride, &constant) && !affine_is_constant(&rest.fixed, &constant) &&
      !rest.sides[0].varying.count && !rest.sides[1].varying.count)
    return false;
  Linear size = size_of_stride(&rest, &stride);
  return linear_is_valid(size) && is_smaller_than(rest.prover, range_of_difference(&rest), size);
}

static bool divide_by_row(Monomial *monomial, const Monomial *row) {
  for (int i = 0; i < row->degree; i++) {
    int place = 0;
    while (place < monomial->degree && monomial->factors[place] != row->factors[i]) place++;
    if (place == monomial->degree) return false;
    for (monomial->degree--; place < monomial->degree; place++) monomial->factors[place] = monomial->factors[place + 1];
  }
  bool is_multiple = monomial->coefficient % row->coefficient == 0;
  monomial->coefficient /= row->coefficient;
  return is_multiple;
}

/* The form is row * length + column. Returns column + weight * row. */
static Affine fold_rows(const Affine *form, const Monomial *length, int weight) {
  Affine folded = {0};
  FOR_EACH (monomial, *form) {
    Affine whole = {1, {monomial}}, rows = whole;
    folded = divide_by_row(rows.items, length) ? affine_add(&folded, weight, &rows) : affine_add(&folded, 1, &whole);
  }
  return folded;
}

static Difference with_folded_rows(Difference difference, const Monomial *length, int weight) {
  difference.fixed = fold_rows(&difference.fixed, length, weight);
  for (int side = 0; side < 2; side++)
    difference.sides[side].varying = fold_rows(&difference.sides[side].varying, length, weight);
  return difference;
}

/* The invariant part of a monomial may be the length of a row. If columns differ by less than that, subscripts that
 * meet have the same column and the same row. So they also have the same sum of the two, which ties a[i, j] to a[j, i].
 */
static bool columns_tie_counters(Difference difference, Monomial candidate, LoopAccess first, LoopAccess second) {
  Prover *prover = difference.prover;
  Affine row = affine_constant(llabs(candidate.coefficient));
  for (int i = 0; i < candidate.degree; i++)
    if (nest_is_invariant(prover->nest, candidate.factors[i]))
      row.items[0].factors[row.items[0].degree++] = candidate.factors[i];
  Difference columns = with_folded_rows(difference, row.items, 0);
  prover_start(prover);
  if (!stride_outweighs_rest(columns, first, second)) {
    prover_start(prover);
    if (!stride_outweighs_rest(with_folded_rows(difference, row.items, 1), first, second)) return false;
  }
  Linear length = size_of_stride(&columns, &row);
  return linear_is_valid(length) && is_smaller_than(prover, range_of_difference(&columns), length);
}

static bool is_only_counters(const Difference *difference) {
  const Affine *first = &difference->sides[0].varying, *second = &difference->sides[1].varying;
  return !difference->fixed.count && first->count == 1 && second->count == 1 && first->items[0].degree == 1 &&
         llabs(first->items[0].coefficient) == 1;
}

bool subscripts_tie_counters(Guard *guard, LoopAccess first, LoopAccess second, const Loop *scope) {
  if (!first.counter || !second.counter || !subscripts_are_comparable(first.access, second.access, scope)) return false;
  Difference difference = difference_of(guard, first.access, second.access, scope);
  if (stride_outweighs_rest(difference, first, second) && (is_only_counters(&difference) || cannot_wrap(&difference)) &&
      accept_if_possible(guard))
    return true;
  const Affine *parts[] = {&difference.sides[0].varying, &difference.sides[1].varying, &difference.fixed};
  for (int i = 0; i < COUNT_OF(parts); i++) {
    FOR_EACH (candidate, *parts[i])
      if (columns_tie_counters(difference, candidate, first, second) && cannot_wrap(&difference) &&
          accept_if_possible(guard))
        return true;
  }
  return false;
}

bool accesses_keep_step(Guard *guard, const MemoryAccess *first, const MemoryAccess *second, const Loop *loop) {
  const Instruction *counter = loop->trips.counter;
  if (!first->has_invariant_base || !second->has_invariant_base || first->element->type != second->element->type)
    return false;
  Affine one = access_subscript(first), other = access_subscript(second), difference = affine_add(&one, -1, &other);
  int64_t distance = 0;
  if (first->base == second->base && affine_is_constant(&difference, &distance)) return false;
  Separation wanted = {.may_coincide = true};
  Affine moving[2];
  for (int side = 0; side < 2; side++) {
    const MemoryAccess *access = side ? second : first;
    Affine fixed = access_subscript(access);
    moving[side] = affine_extract(&fixed, (ValueTest){varies_in, loop});
    bool is_tight = false;
    if ((side && !affine_equal(&moving[0], &moving[1])) ||
        !subscripts_tie_counters(guard, (LoopAccess){access, counter}, (LoopAccess){access, counter}, loop) ||
        !access_extent(&guard->prover, access, side ? &wanted.second : &wanted.first, &is_tight) || !is_tight)
      return false;
    Range origin = range_of_form(&guard->prover, &fixed, (FactList){0});
    if (!range_is_point(origin) || !range_fits_int32(&guard->prover, origin)) return false;
    wanted.origins[side] = origin.low;
    guard_accept(guard);
  }
  LIST_PUSH(guard->nest->arena, guard->separations, wanted);
  return true;
}
