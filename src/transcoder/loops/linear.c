#include "loops/linear.h"

static const Linear invalid = {.count = -1};

Linear linear_constant(int64_t constant) {
  return constant == INT64_MIN ? invalid : (Linear){.constant = constant};
}

bool linear_is_valid(Linear sum) {
  return sum.count >= 0;
}

static int64_t magnitude(int64_t value) {
  return value < 0 ? -value : value;
}

static int64_t least(int64_t first, int64_t second) {
  return first < second ? first : second;
}

static int64_t greatest(int64_t first, int64_t second) {
  return first > second ? first : second;
}

static bool fits(Linear sum) {
  int64_t total = magnitude(sum.constant), part = 0;
  for (int i = 0; i < sum.count; i++) {
    const Term *term = sum.parts[i].term;
    if (__builtin_mul_overflow(magnitude(sum.parts[i].factor), greatest(-term->lowest, term->highest), &part) ||
        __builtin_add_overflow(total, part, &total))
      return false;
  }
  return true;
}

static bool add_product(int64_t *total, int64_t factor, int64_t value) {
  int64_t product = 0;
  return !__builtin_mul_overflow(factor, value, &product) && !__builtin_add_overflow(*total, product, total) &&
         *total != INT64_MIN;
}

Linear linear_add(Linear left, int64_t factor, Linear right) {
  Linear sum = {.constant = left.constant};
  if (left.count < 0 || right.count < 0 || !add_product(&sum.constant, factor, right.constant)) return invalid;
  for (int i = 0, j = 0; i < left.count || j < right.count;) {
    bool is_left = j == right.count || (i < left.count && left.parts[i].term->number <= right.parts[j].term->number);
    const Term *term = is_left ? left.parts[i].term : right.parts[j].term;
    int64_t total = is_left ? left.parts[i++].factor : 0;
    if (j < right.count && right.parts[j].term == term && !add_product(&total, factor, right.parts[j++].factor))
      return invalid;
    if (!total) continue;
    if (sum.count == MOST_TERMS) return invalid;
    sum.parts[sum.count].term = term;
    sum.parts[sum.count++].factor = total;
  }
  return fits(sum) ? sum : invalid;
}

Linear linear_of_term(const Term *term) {
  return (Linear){.count = 1, .parts = {{term, 1}}};
}

Linear linear_times(int64_t factor, Linear sum) {
  return linear_add(linear_constant(0), factor, sum);
}

Linear linear_plus(Linear sum, int64_t constant) {
  return linear_add(sum, 1, linear_constant(constant));
}

bool linear_equal(Linear first, Linear second) {
  if (first.count < 0 || first.count != second.count || first.constant != second.constant) return false;
  for (int i = 0; i < first.count; i++)
    if (first.parts[i].term != second.parts[i].term || first.parts[i].factor != second.parts[i].factor) return false;
  return true;
}

static int64_t extreme(Linear sum, bool is_highest) {
  if (sum.count < 0) return is_highest ? INT64_MAX : -INT64_MAX;
  int64_t total = sum.constant;
  for (int i = 0; i < sum.count; i++) {
    const Term *term = sum.parts[i].term;
    total += sum.parts[i].factor * ((sum.parts[i].factor > 0) == is_highest ? term->highest : term->lowest);
  }
  return total;
}

int64_t linear_lowest(Linear sum) {
  return extreme(sum, false);
}

int64_t linear_highest(Linear sum) {
  return extreme(sum, true);
}

bool linear_is_at_most(Linear first, Linear second) {
  Linear gap = linear_add(second, -1, first);
  if (linear_lowest(gap) >= 0) return true;
  /* What is subtracted is at most either operand of a least, and what is added at least either of a greatest. */
  for (int i = 0; i < gap.count; i++) {
    const Term *term = gap.parts[i].term;
    int64_t factor = gap.parts[i].factor;
    if (term->kind != (factor < 0 ? TERM_LEAST : TERM_GREATEST)) continue;
    Linear rest = linear_add(gap, -factor, linear_of_term(term));
    if (linear_lowest(linear_add(rest, factor, term->left)) >= 0) return true;
    if (linear_lowest(linear_add(rest, factor, term->right)) >= 0) return true;
  }
  return false;
}

static Linear intern(Terms *terms, Term wanted) {
  const Term *found = NULL;
  FOR_EACH (term, terms->all)
    if (term->kind == wanted.kind && term->value == wanted.value && linear_equal(term->left, wanted.left) &&
        linear_equal(term->right, wanted.right))
      found = term;
  if (!found) {
    Term *term = NEW(terms->arena, Term);
    *term = wanted;
    term->number = terms->all.count;
    LIST_PUSH(terms->arena, terms->all, term);
    found = term;
  }
  return linear_of_term(found);
}

Linear linear_of_value(Terms *terms, TermKind kind, Instruction *value, int64_t lowest, int64_t highest) {
  return intern(terms, (Term){.kind = kind, .value = value, .lowest = lowest, .highest = highest});
}

bool term_is_extreme(TermKind kind) {
  return kind == TERM_LEAST || kind == TERM_GREATEST;
}

static Limits clamped(Limits limits, int64_t lowest, int64_t highest) {
  return (Limits){least(greatest(limits.lowest, lowest), highest), greatest(least(limits.highest, highest), lowest)};
}

/* The operands of a product or a quotient must be within int32. */
static Limits limits_of_operation(TermKind kind, Limits first, Limits second) {
  if (kind == TERM_SUM) return first;
  if (kind == TERM_LEAST) return (Limits){least(first.lowest, second.lowest), least(first.highest, second.highest)};
  if (kind == TERM_GREATEST)
    return (Limits){greatest(first.lowest, second.lowest), greatest(first.highest, second.highest)};
  if (kind == TERM_QUOTIENT) {
    int64_t divisor = greatest(second.lowest, 1);
    return (Limits){least(first.lowest / divisor, 0), greatest(first.highest / divisor, 0)};
  }
  const int64_t corners[] = {first.lowest * second.lowest, first.lowest * second.highest, first.highest * second.lowest,
                             first.highest * second.highest};
  return (Limits){least(least(corners[0], corners[1]), least(corners[2], corners[3])),
                  greatest(greatest(corners[0], corners[1]), greatest(corners[2], corners[3]))};
}

static Limits limits_of_operand(TermKind kind, Linear operand) {
  Limits limits = {linear_lowest(operand), linear_highest(operand)};
  return term_is_extreme(kind) ? limits : clamped(limits, INT32_MIN, INT32_MAX);
}

Linear linear_combine(Terms *terms, TermKind kind, Linear left, Linear right) {
  if (left.count < 0 || right.count < 0) return invalid;
  if (kind == TERM_QUOTIENT && !left.count && (!left.constant || !right.count))
    return linear_constant(left.constant / greatest(right.constant, 1));
  if (term_is_extreme(kind) && linear_is_at_most(left, right)) return kind == TERM_LEAST ? left : right;
  if (term_is_extreme(kind) && linear_is_at_most(right, left)) return kind == TERM_LEAST ? right : left;
  Limits limits = limits_of_operation(kind, limits_of_operand(kind, left), limits_of_operand(kind, right));
  /* One more than its maker asks for, so that the condition does not look as if it always held. */
  if (kind == TERM_PRODUCT) limits = clamped(limits, -LARGEST_WIDE_VALUE - 1, LARGEST_WIDE_VALUE + 1);
  return intern(terms,
                (Term){.kind = kind, .left = left, .right = right, .lowest = limits.lowest, .highest = limits.highest});
}

static bool operand_limits_given(TermKind kind, Linear operand, ConditionList given, Limits *limits) {
  bool is_exact = linear_limits_given(operand, given, limits);
  if (term_is_extreme(kind)) return is_exact;
  Linear room = linear_add(linear_constant(INT32_MAX), -1, operand);
  for (int i = 0; i < given.count && is_exact; i++)
    if (linear_equal(given.items[i], room)) limits->highest = least(limits->highest, INT32_MAX);
  if (!is_exact || limits->lowest < INT32_MIN || limits->highest > INT32_MAX) *limits = (Limits){INT32_MIN, INT32_MAX};
  return true;
}

static bool term_limits_given(const Term *term, ConditionList given, Limits *limits) {
  *limits = (Limits){term->lowest, term->highest};
  if (!term->value) {
    Limits left, right;
    if (!operand_limits_given(term->kind, term->left, given, &left) ||
        !operand_limits_given(term->kind, term->right, given, &right))
      return false;
    *limits = limits_of_operation(term->kind, left, right);
  }
  for (int i = 0; i < given.count; i++) {
    const Linear *condition = &given.items[i];
    if (condition->count != 1 || condition->parts[0].term != term) continue;
    if (condition->parts[0].factor == 1) limits->lowest = greatest(limits->lowest, -condition->constant);
    if (condition->parts[0].factor == -1) limits->highest = least(limits->highest, condition->constant);
  }
  return true;
}

bool linear_limits_given(Linear sum, ConditionList given, Limits *limits) {
  if (!linear_is_valid(sum)) return false;
  *limits = (Limits){sum.constant, sum.constant};
  int64_t size = magnitude(sum.constant); /* bounds each partial sum, in any order */
  for (int i = 0; i < sum.count; i++) {
    Limits term;
    int64_t factor = sum.parts[i].factor;
    if (!term_limits_given(sum.parts[i].term, given, &term) ||
        !add_product(&size, magnitude(factor), greatest(magnitude(term.lowest), magnitude(term.highest))))
      return false;
    limits->lowest += factor * (factor > 0 ? term.lowest : term.highest);
    limits->highest += factor * (factor > 0 ? term.highest : term.lowest);
  }
  return true;
}
