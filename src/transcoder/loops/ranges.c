/* A query works back from a value to the counters and invariants that it is made of, and ends when its fuel does:
 *
 *   Parallel.For(0, rows, i => { for (j = 1; j < n; j++) a[i * n + j - 1] ... })
 *
 * gives the index the range [0, rows*n - 2], with the needs that n is not negative and that this fits an int. */
#include "loops/ranges.h"

#include "ir/graph.h"
#include "types/types.h"

enum { MOST_BLOCK_THREADS = 1024, MOST_SHIFT = 30 };

static const Range unknown = {0};

static Range constant(int64_t value) {
  return range_at(linear_constant(value));
}

static bool is_wide(const Type *type) {
  return type_scalar_size(type) == (int)sizeof(int64_t);
}

static Range anything(const Type *type) {
  return is_wide(type) ? unknown : range_of_type(type);
}

/* Invariants */

static Limits limits_of_thread_value(const Instruction *value) {
  switch (instruction_thread_value(value)) {
  case THREAD_INDEX: return (Limits){0, MOST_BLOCK_THREADS - 1};
  case BLOCK_SIZE: return (Limits){1, MOST_BLOCK_THREADS};
  case BLOCK_INDEX: return (Limits){0, INT32_MAX};
  default: return (Limits){1, INT32_MAX};
  }
}

/* Of an array or a view; a view's strides count too. */
static bool is_dimension(Instruction *value) {
  return value->op == OP_DIMENSION || (view_of(value) && value->type->kind == TYPE_INT32);
}

static Instruction *array_of_dimension(const Nest *nest, const Instruction *dimension) {
  return nest_resolve(nest, instruction_strip_casts(OPERAND(dimension, 0)));
}

/* The kernel and the loop's body each have their own instruction for it. */
static Instruction *first_of_equal_dimensions(const Prover *prover, Instruction *dimension) {
  FOR_EACH (term, prover->terms.all)
    if (term->value && term->value->op == dimension->op && term->value->integer == dimension->integer &&
        term->value->field == dimension->field &&
        array_of_dimension(prover->nest, term->value) == array_of_dimension(prover->nest, dimension))
      return term->value;
  return dimension;
}

static Range of_invariant(Prover *prover, Instruction *value) {
  if (is_dimension(value)) value = first_of_equal_dimensions(prover, value);
  Range whole = range_of_type(value->type);
  Limits limits = {whole.low.constant, whole.high.constant};
  bool is_clamped = false;
  if (is_dimension(value) || resident_of(nest_resolve(prover->nest, value), "count")) {
    limits.lowest = 0;
  } else if (value->op == OP_THREAD_VALUE) {
    limits = limits_of_thread_value(value);
  } else if (is_wide(value->type)) {
    /* The guard clamps such a term to these limits, so one that is strictly inside them is the value itself. */
    limits = (Limits){limits.lowest - 1, limits.highest + 1};
    is_clamped = true;
  }
  Range range = range_at(linear_of_value(&prover->terms, TERM_VALUE, value, limits.lowest, limits.highest));
  return !is_clamped || range_is_within(prover, range, whole) ? range : unknown;
}

Range range_of_length(Prover *prover, Instruction *array, FactList facts) {
  Nest *nest = prover->nest;
  array = instruction_strip_casts(array);
  bool is_made = (array->op == OP_SHARED_ALLOCATE || array->op == OP_NEW_ARRAY) && array->operands.count == 1;
  if (is_made && (!nest_precedes(nest, array) || OPERAND(array, 0)->op == OP_CONSTANT))
    return range_of(prover, OPERAND(array, 0), facts);
  if (!nest_is_invariant(nest, array)) return range_between(linear_constant(0), linear_constant(INT32_MAX), true);
  return range_at(prover_length(prover, array));
}

static bool is_product_of_variables(const Instruction *value) {
  return value->op == OP_MULTIPLY && OPERAND(value, 0)->op != OP_CONSTANT && OPERAND(value, 1)->op != OP_CONSTANT;
}

/* `n - 1` and `n * m` are taken apart so that they can be compared with other bounds. Other invariant arithmetic is
 * cheaper left whole, and a product with a constant may be a hash. */
static bool is_worth_opening(const Instruction *value) {
  if (is_product_of_variables(value)) return true;
  if (value->op == OP_ADD || value->op == OP_SUBTRACT) return OPERAND(value, 1)->op == OP_CONSTANT;
  if (value->op != OP_CONVERT) return value->op == OP_LENGTH;
  Type *from = OPERAND(value, 0)->type;
  return type_is_integer(from) && type_scalar_size(from) <= type_scalar_size(value->type);
}

/* Affine forms */

typedef struct {
  Nest *nest;
  const Instruction *root;
} Expression;

/* Sums and products wrap alike whatever their order, so only the root has to fit its type. A part that is tested stays
 * whole, since the facts are about it. So does a plain sum that is multiplied, which saves products. */
static bool is_part_of(const void *context, Instruction *value) {
  const Expression *expression = context;
  if (value->op == OP_CONVERT) return false;
  if (value == expression->root) return true;
  if (nest_is_invariant(expression->nest, value)) return is_worth_opening(value);
  bool is_plain = !is_product_of_variables(value);
  FOR_EACH (operand, value->operands) is_plain &= !is_product_of_variables(operand);
  FOR_EACH (user, value->users)
    if (instruction_is_comparison(user) || user->op == OP_CONVERT || (is_plain && is_product_of_variables(user)))
      return false;
  return true;
}

static Affine form_of(Nest *nest, Instruction *value) {
  return affine_of_parts(value, (ValueTest){is_part_of, &(Expression){nest, value}});
}

static Range of_monomials(Prover *prover, const Affine *form, FactList facts) {
  Range sum = constant(0);
  FOR_EACH (monomial, *form) {
    Range product = constant(monomial.coefficient);
    for (int i = 0; i < monomial.degree; i++)
      product = range_multiply(prover, product, range_of(prover, monomial.factors[i], facts));
    sum = range_add(sum, 1, product);
  }
  return sum;
}

/* Each variable is taken out of all its monomials at once, since x*n - x is no more than x * (n - 1). */
static Range of_variables(Prover *prover, const Affine *form, FactList facts) {
  FOR_EACH (monomial, *form) {
    for (int i = 0; i < monomial.degree; i++) {
      Instruction *variable = monomial.factors[i];
      if (nest_is_invariant(prover->nest, variable)) continue;
      Affine rest = *form, coefficient = affine_extract_coefficient(&rest, variable);
      if (!affine_is_valid(&coefficient)) continue;
      Range range = range_of(prover, variable, facts);
      Range part = range_multiply(prover, range, of_variables(prover, &coefficient, facts));
      return part.is_known ? range_add(part, 1, of_variables(prover, &rest, facts)) : unknown;
    }
  }
  return of_monomials(prover, form, facts);
}

static bool is_in_body(const Loop *loop, FactList facts) {
  const ExitTest *test = &loop->tests.items[0];
  FOR_EACH (fact, facts)
    if (fact.condition == test->condition && fact.holds == test->holds) return true;
  return false;
}

static bool share_variable(Nest *nest, const Affine *first, const Affine *second) {
  FOR_EACH (monomial, *first) {
    for (int i = 0; i < monomial.degree; i++)
      if (!nest_is_invariant(nest, monomial.factors[i]) && affine_has_factor(second, monomial.factors[i])) return true;
  }
  return false;
}

/* In a triangular nest, `i - j` with j <= i is never negative, though the ranges of i and j alone would let it be. So
 * a counter is replaced by its loop's bounds where those have to do with the rest of the form. */
static Range of_triangular(Prover *prover, const Affine *form, const Loop *loop, FactList facts) {
  Nest *nest = prover->nest;
  const TripCount *trips = &loop->trips;
  if (trips->increment != 1 || !affine_has_factor(form, trips->counter) || !is_in_body(loop, facts) ||
      (trips->comparison != OP_LESS && trips->comparison != OP_LESS_EQUAL))
    return unknown;
  Affine rest = *form, coefficient = affine_extract_coefficient(&rest, trips->counter);
  Affine first = form_of(nest, trips->first), limit = form_of(nest, trips->limit), one = affine_constant(1);
  Affine last = affine_add(&limit, -(trips->comparison == OP_LESS), &one), after = affine_add(&last, 1, &one);
  int64_t factor = 0;
  if (!affine_is_constant(&coefficient, &factor) ||
      !(share_variable(nest, &first, &rest) || share_variable(nest, &last, &rest)))
    return unknown;
  /* Then the bounds equal their forms, and the counter cannot wrap. */
  Range whole = range_of_type(trips->counter->type);
  if (!range_is_within(prover, range_of_form(prover, &first, facts), whole) ||
      !range_is_within(prover, range_of_form(prover, &limit, facts), whole) ||
      !range_is_within(prover, range_of_form(prover, &after, facts), whole))
    return unknown;
  Affine least = affine_add(&rest, factor, factor > 0 ? &first : &last);
  Affine most = affine_add(&rest, factor, factor > 0 ? &last : &first);
  Range low = range_of_form(prover, &least, facts), high = range_of_form(prover, &most, facts);
  LIST_PUSH(nest->arena, prover->used, loop->tests.items[0].condition);
  return low.is_known && high.is_known ? range_between(low.low, high.high, low.is_loose || high.is_loose) : unknown;
}

Range range_of_form(Prover *prover, const Affine *form, FactList facts) {
  if (!affine_is_valid(form) || prover->fuel-- <= 0) return unknown;
  LoopList loops = prover->nest->tree.loops;
  for (int i = loops.count - 1; i >= 0 && form->count > 1; i--) {
    int mark = prover->needs.count;
    Range range = of_triangular(prover, form, loops.items[i], facts);
    if (range.is_known) return range;
    prover->needs.count = mark;
  }
  return of_variables(prover, form, facts);
}

/* Other operations */

/* A remainder or a mask is there to bring any value into range, so the value itself may well have overflowed. */
static Range of_mask(Prover *prover, Instruction *mask, FactList facts) {
  int side = !nest_is_invariant(prover->nest, OPERAND(mask, 0));
  Range bits = range_of(prover, OPERAND(mask, side), facts);
  return range_is_at_least(prover, bits, 0) ? range_between(linear_constant(0), bits.high, bits.is_loose) : unknown;
}

static Range of_remainder(Prover *prover, Instruction *remainder, FactList facts) {
  Range divisor = range_of(prover, OPERAND(remainder, 1), facts);
  if (!range_is_at_least(prover, divisor, 1)) return unknown;
  int mark = prover->needs.count;
  bool refused = prover->refuses_needs;
  /* Code that tests or shifts a remainder expects negative ones. */
  FOR_EACH (user, remainder->users) {
    const Instruction *shift = user->op == OP_ADD ? OPERAND(user, OPERAND(user, 0) == remainder) : NULL;
    prover->refuses_needs |=
        user->op == OP_LESS || shift == OPERAND(remainder, 1) || (shift && shift->op == OP_CONSTANT);
  }
  bool is_natural =
      type_is_unsigned(remainder->type) || range_is_at_least(prover, range_of(prover, OPERAND(remainder, 0), facts), 0);
  prover->refuses_needs = refused;
  if (!is_natural) prover->needs.count = mark;
  Linear high = linear_plus(divisor.high, -1);
  return range_between(is_natural ? linear_constant(0) : linear_times(-1, high), high, divisor.is_loose);
}

static Range of_quotient(Prover *prover, Instruction *quotient, FactList facts) {
  Instruction *by = OPERAND(quotient, 1);
  Range dividend = range_of(prover, OPERAND(quotient, 0), facts);
  if (!dividend.is_known) return unknown;
  if (quotient->op == OP_DIVIDE) return range_divide(prover, dividend, range_of(prover, by, facts));
  bool is_small = by->op == OP_CONSTANT && by->integer >= 0 && by->integer <= MOST_SHIFT;
  return is_small ? range_divide(prover, dividend, constant(INT64_C(1) << by->integer)) : unknown;
}

static Range on_edge(Prover *prover, Instruction *phi, int edge) {
  Block *from = phi->block->predecessors.items[edge];
  FactList facts = facts_at(prover, from);
  if (from->last->op == OP_BRANCH)
    facts = facts_with(prover, facts, OPERAND(from->last, 0), SUCCESSOR(from, 0) == phi->block);
  return range_of(prover, OPERAND(phi, edge), facts);
}

/* Counters */

static Range of_axis(Prover *prover, const Loop *axis) {
  Range first = range_of(prover, axis->trips.first, (FactList){0});
  Range limit = range_of(prover, axis->trips.limit, (FactList){0});
  return first.is_known && limit.is_known ? range_between(first.low, linear_plus(limit.high, -1), false) : unknown;
}

static Range of_thread_index(Prover *prover, Instruction *index) {
  Function *function = prover->nest->function;
  Instruction *size = instruction_new(function, OP_THREAD_VALUE, index->type), *known = NULL;
  instruction_set_thread_value(size, instruction_thread_value(index) == THREAD_INDEX ? BLOCK_SIZE : GRID_SIZE,
                               instruction_thread_axis(index));
  FOR_EACH (term, prover->terms.all)
    if (term->value && term->value->op == OP_THREAD_VALUE && term->value->integer == size->integer) known = term->value;
  FOR_EACH_IN_FUNCTION (other, function)
    if (!known && other->op == OP_THREAD_VALUE && other->integer == size->integer) known = other;
  if (known) size = known;
  return range_between(linear_constant(0), linear_plus(of_invariant(prover, size).high, -1), false);
}

static int back_edge_of(const Instruction *phi) {
  return block_is_in_loop(phi->block->predecessors.items[1], phi->block);
}

/* As in `if (++i >= 56) i = 1`. Proves by induction that it stays below that constant. */
static Range of_ring_index(Prover *prover, Instruction *phi, Range **hypothesis) {
  const Instruction *next = OPERAND(phi, back_edge_of(phi));
  if (next->op != OP_SELECT || !instruction_is_ordering(OPERAND(next, 0))) return unknown;
  const Instruction *size = OPERAND(OPERAND(next, 0), 1);
  if (size->op != OP_CONSTANT || size->type != phi->type || size->integer < 1) return unknown;
  Range guess = range_between(linear_constant(0), linear_constant(size->integer - 1), false);
  bool refused = prover->refuses_needs;
  prover->refuses_needs = true;
  *hypothesis = &guess;
  bool holds = range_is_within(prover, on_edge(prover, phi, 0), guess) &&
               range_is_within(prover, on_edge(prover, phi, 1), guess);
  *hypothesis = NULL;
  prover->refuses_needs = refused;
  return holds ? guess : unknown;
}

/* Guesses from the step which way the variable goes, and proves by induction that it stays on that side of its start.
 * The tests of its loop then give the other side. */
static Range of_recurrence(Prover *prover, Instruction *phi) {
  Range **hypothesis = (Range **)map_place_pair(prover->nest->arena, &prover->hypotheses, phi, NULL);
  if (*hypothesis) return **hypothesis;
  Recurrence recurrence;
  if (phi->operands.count != 2) return unknown;
  int back = back_edge_of(phi);
  /* It trails another, as in `for (i = 0, j = n - 1; i < n; j = i++)`. */
  if (OPERAND(phi, back) != phi && OPERAND(phi, back)->op == OP_PHI &&
      loop_of_counter(&prover->nest->tree, OPERAND(phi, back)))
    return range_join(prover, on_edge(prover, phi, !back), on_edge(prover, phi, back));
  if (!recurrence_of(phi, &recurrence)) return of_ring_index(prover, phi, hypothesis);
  Range start = on_edge(prover, phi, !back), guess = range_of_type(phi->type);
  if (!range_is_within(prover, start, guess)) return unknown;
  const Instruction *step = recurrence.step;
  if (recurrence.operation == OP_DIVIDE || recurrence.operation == OP_SHIFT_RIGHT) {
    bool shrinks = recurrence.is_direct && step->op == OP_CONSTANT && step->integer > 0;
    if (!shrinks || !range_is_at_least(prover, start, 0)) return unknown;
    return range_between(linear_constant(0), start.high, start.is_loose);
  }
  bool falls = (recurrence.operation == OP_SUBTRACT) != (step->op == OP_CONSTANT && step->integer < 0);
  if (falls) guess.high = start.high;
  if (!falls) guess.low = start.low;
  guess.is_loose = start.is_loose;
  const Loop *loop = loop_of_counter(&prover->nest->tree, phi);
  if (loop && loop_is_canonical(loop)) return guess;
  *hypothesis = &guess;
  Range tested = range_of(prover, phi, facts_at(prover, phi->block->predecessors.items[back]));
  Range after = on_edge(prover, phi, back);
  *hypothesis = NULL;
  /* A counter that may wrap stays within a guess that is its whole type, but keeps to no steps. */
  guess.is_loose |= after.is_loose || after.may_have_wrapped;
  /* If no test holds it back, the only way not to overflow would be a step of 0. */
  bool is_held = falls ? !linear_equal(tested.low, guess.low) : !linear_equal(tested.high, guess.high);
  return is_held && range_is_within(prover, after, guess) ? guess : unknown;
}

/* A counter that goes by 16 from 0 while it is below 64 stops at 48, which tiled loops rely on. */
static Range keep_to_steps(Prover *prover, Instruction *value, Range whole, Range refined) {
  Nest *nest = prover->nest;
  Recurrence counter;
  if (nest->header || !whole.is_known || whole.is_loose || linear_equal(whole.high, refined.high) ||
      !recurrence_of(value, &counter) || !counter.is_direct || counter.operation != OP_ADD || !counter.start ||
      !nest_is_invariant(nest, counter.step) || !nest_is_invariant(nest, counter.start) ||
      map_get_pair(&prover->hypotheses, value, NULL))
    return refined;
  int mark = prover->needs.count;
  Range step = range_of(prover, counter.step, (FactList){0}), start = range_of(prover, counter.start, (FactList){0});
  Range span = range_at(linear_add(refined.high, -1, start.low));
  if (range_is_point(step) && linear_highest(step.low) > 1 && range_is_point(start) &&
      range_is_at_least(prover, step, 1) && range_fits_int32(prover, step) && range_fits_int32(prover, span)) {
    Range steps = range_at(linear_combine(&prover->terms, TERM_QUOTIENT, span.low, step.low));
    Range last = range_add(start, 1, range_multiply(prover, steps, step));
    Linear high = linear_combine(&prover->terms, TERM_LEAST, last.high, refined.high);
    if (last.is_known && linear_is_valid(high)) return range_between(refined.low, high, false);
  }
  prover->needs.count = mark;
  return refined;
}

/* Facts */

/* How an operand of a comparison stands for a value. */
typedef struct {
  bool is_related;
  const Type *as_unsigned; /* if it was cast to such a type, in which a negative value is large; else it is equal */
} Relation;

static Relation relation_of(const Instruction *operand, const Instruction *value) {
  if (operand->op != OP_CONVERT || operand == value) return (Relation){.is_related = operand == value};
  const Type *from = OPERAND(operand, 0)->type, *to = operand->type;
  int growth = type_scalar_size(to) - type_scalar_size(from);
  bool gains_sign = type_is_unsigned(from) && !type_is_unsigned(to);
  if (!type_is_integer(from) || growth < 0 || (gains_sign && !growth)) return (Relation){0};
  Relation relation = relation_of(OPERAND(operand, 0), value);
  if (!relation.as_unsigned && !type_is_unsigned(from) && type_is_unsigned(to)) relation.as_unsigned = to;
  return relation;
}

/* Below the limit, the unsigned number has its highest bit clear, so the value was not negative. */
static bool rules_out_negatives(Prover *prover, const Type *as_unsigned, Range limit) {
  if (type_scalar_size(as_unsigned) == (int)sizeof(int64_t)) return true;
  return prover_need(prover, limit.high, linear_constant(range_of_type(as_unsigned).high.constant / 2));
}

static void restrict_range(Prover *prover, Range *range, Opcode op, Range other) {
  Terms *terms = &prover->terms;
  if (op == OP_LESS || op == OP_LESS_EQUAL || op == OP_EQUAL) {
    /* A counter is as loose as the first limit that it gets. */
    bool had_no_limit = linear_lowest(range->high) > LARGEST_LIKELY_SIZE;
    range->high = linear_combine(terms, TERM_LEAST, range->high, linear_plus(other.high, -(op == OP_LESS)));
    range->is_loose = (range->is_loose || had_no_limit) && other.is_loose;
  }
  if (op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_EQUAL)
    range->low = linear_combine(terms, TERM_GREATEST, range->low, linear_plus(other.low, op == OP_GREATER));
}

static bool apply_fact(Prover *prover, Range *range, Opcode op, Relation relation, Range other) {
  if (!other.is_known) return false;
  if (relation.as_unsigned) {
    if ((op != OP_LESS && op != OP_LESS_EQUAL) || !rules_out_negatives(prover, relation.as_unsigned, other))
      return false;
    if (!range->is_known) *range = (Range){.high = other.high, .is_known = true, .is_loose = other.is_loose};
    restrict_range(prover, range, OP_GREATER_EQUAL, (Range){.low = linear_constant(0)});
  }
  if (!range->is_known) return false;
  if (op != OP_NOT_EQUAL) {
    restrict_range(prover, range, op, other);
    return linear_is_valid(range->low) && linear_is_valid(range->high);
  }
  if (!linear_equal(other.low, other.high)) return false;
  if (linear_equal(other.low, range->low))
    range->low = linear_plus(range->low, 1);
  else if (linear_equal(other.low, range->high))
    range->high = linear_plus(range->high, -1);
  else
    return false;
  return linear_is_valid(range->low) && linear_is_valid(range->high);
}

static Range refine_by_facts(Prover *prover, Instruction *value, Range range, FactList facts) {
  FOR_EACH (fact, facts) {
    Instruction *comparison = fact.condition;
    if (!instruction_is_comparison(comparison) || !type_is_integer(OPERAND(comparison, 0)->type) ||
        (fact.is_check && !prover->trusts_checks))
      continue;
    Opcode op = fact.holds ? comparison->op : opcode_opposite(comparison->op);
    for (int side = 0; side < 2; side++) {
      Relation relation = relation_of(OPERAND(comparison, side), value);
      if (!relation.is_related) continue;
      int mark = prover->needs.count;
      /* Only earlier facts, since this one would lead back to the value. */
      Range other = range_of(prover, OPERAND(comparison, !side), (FactList){facts.items, fact_index, fact_index});
      Range refined = range;
      if (apply_fact(prover, &refined, side ? opcode_mirrored(op) : op, relation, other)) {
        refined.may_have_wrapped = range.may_have_wrapped || range.is_loose || !range.is_known;
        range = refined;
        LIST_PUSH(prover->nest->arena, prover->used, comparison);
      } else {
        prover->needs.count = mark;
      }
    }
  }
  return range;
}

/* Any value */

static Range of_phi(Prover *prover, Instruction *phi) {
  if (phi->block->loop == phi->block) return of_recurrence(prover, phi);
  Range range = on_edge(prover, phi, 0);
  for (int edge = 1; edge < phi->operands.count; edge++) range = range_join(prover, range, on_edge(prover, phi, edge));
  return range;
}

static Range of_select(Prover *prover, Instruction *select, FactList facts) {
  Range chosen = range_of(prover, OPERAND(select, 1), facts_with(prover, facts, OPERAND(select, 0), true));
  return range_join(prover, chosen,
                    range_of(prover, OPERAND(select, 2), facts_with(prover, facts, OPERAND(select, 0), false)));
}

/* As in mathematics: the caller sees to it that the result fits its type. */
static Range of_definition(Prover *prover, Instruction *value, FactList facts) {
  if (value->op == OP_PHI) return of_phi(prover, value);
  if (value->op == OP_SELECT) return of_select(prover, value, facts);
  if (value->type->kind == TYPE_BOOL) return unknown;
  switch (value->op) {
  case OP_LENGTH: return range_of_length(prover, OPERAND(value, 0), facts);
  case OP_PARAMETER: return of_axis(prover, prover->nest->tree.axes[nest_axis(prover->nest, value)]);
  case OP_THREAD_VALUE: return of_thread_index(prover, value);
  case OP_CONVERT:
    return type_is_integer(OPERAND(value, 0)->type) ? range_of(prover, OPERAND(value, 0), facts) : unknown;
  case OP_AND: return of_mask(prover, value, facts);
  case OP_REMAINDER: return of_remainder(prover, value, facts);
  case OP_DIVIDE:
  case OP_SHIFT_RIGHT: return of_quotient(prover, value, facts);
  default: {
    Affine form = form_of(prover->nest, value);
    return affine_has_factor(&form, value) ? unknown : range_of_form(prover, &form, facts);
  }
  }
}

Range range_of(Prover *prover, Instruction *value, FactList facts) {
  Nest *nest = prover->nest;
  if (!nest->header) value = nest_resolve(nest, value);
  Range whole = range_of_type(value->type);
  if (value->op == OP_CONSTANT)
    return range_is_within(prover, constant(value->integer), whole) ? constant(value->integer) : unknown;
  if (prover->fuel-- <= 0) return anything(value->type);
  bool is_invariant = nest_is_invariant(nest, value);
  int mark = prover->needs.count;
  Range range = !is_invariant || is_worth_opening(value) ? of_definition(prover, value, facts) : unknown;
  /* A cast to a narrow type is mostly meant to cut. */
  bool refused = prover->refuses_needs;
  prover->refuses_needs |= type_scalar_size(value->type) < (int)sizeof(int32_t);
  bool fits = range_is_within(prover, range, whole);
  prover->refuses_needs = refused;
  if (!fits) {
    prover->needs.count = mark;
    range = is_invariant ? of_invariant(prover, value) : anything(value->type);
  }
  if (is_invariant) return range;
  return keep_to_steps(prover, value, range, refine_by_facts(prover, value, range, facts));
}

Range range_of_trips(Prover *prover, const Loop *loop, FactList facts) {
  return range_add(range_of(prover, loop->trips.limit, facts), -1, range_of(prover, loop->trips.first, facts));
}

Range range_of_iterations(Prover *prover) {
  const LoopTree *tree = &prover->nest->tree;
  Range product = range_of_trips(prover, tree->axes[0], (FactList){0});
  for (int axis = 1; axis < tree->axis_count; axis++)
    product = range_multiply(prover, product, range_of_trips(prover, tree->axes[axis], (FactList){0}));
  return product;
}

bool range_excludes_overflow(Prover *prover, Instruction *operation) {
  Affine form = affine_of_operation(operation);
  return range_is_within(prover, range_of_form(prover, &form, facts_at(prover, operation->block)),
                         range_of_type(operation->type));
}
