#include "loops/affine.h"

#include "types/layout.h"
#include "types/types.h"

#include <limits.h>

/* Operands may be shared, so an expression can be exponentially larger than its code. */
enum { MOST_OPENED = 48 };

static const Affine no_form = {.count = -1};

bool affine_is_valid(const Affine *form) {
  return form->count >= 0;
}

Affine affine_constant(int64_t constant) {
  return (Affine){.count = constant != 0, .items = {{.coefficient = constant}}};
}

Affine affine_of_factor(Instruction *value) {
  if (value->op == OP_CONSTANT && type_is_integer(value->type)) return affine_constant(value->integer);
  return (Affine){.count = 1, .items = {{.coefficient = 1, .degree = 1, .factors = {value}}}};
}

static int power_of(const Monomial *monomial, const Instruction *factor) {
  int power = 0;
  for (int i = 0; i < monomial->degree; i++) power += monomial->factors[i] == factor;
  return power;
}

static bool have_same_factors(const Monomial *first, const Monomial *second) {
  for (int i = 0; i < first->degree; i++)
    if (power_of(first, first->factors[i]) != power_of(second, first->factors[i])) return false;
  return first->degree == second->degree;
}

static bool add_monomial(Affine *form, Monomial added, int64_t factor) {
  if (__builtin_mul_overflow(added.coefficient, factor, &added.coefficient)) return false;
  FOR_EACH (monomial, *form) {
    if (!have_same_factors(&monomial, &added)) continue;
    int64_t *coefficient = &form->items[monomial_index].coefficient;
    if (__builtin_add_overflow(*coefficient, added.coefficient, coefficient)) return false;
    if (!*coefficient) LIST_REMOVE(*form, monomial_index);
    return true;
  }
  if (form->count == MOST_MONOMIALS) return false;
  if (added.coefficient) form->items[form->count++] = added;
  return true;
}

Affine affine_add(const Affine *left, int64_t factor, const Affine *right) {
  if (!affine_is_valid(left) || !affine_is_valid(right)) return no_form;
  Affine sum = *left;
  FOR_EACH (monomial, *right)
    if (!add_monomial(&sum, monomial, factor)) return no_form;
  return sum;
}

Affine affine_multiply(const Affine *left, const Affine *right) {
  if (!affine_is_valid(left) || !affine_is_valid(right)) return no_form;
  Affine product = {0};
  FOR_EACH (first, *left) {
    FOR_EACH (second, *right) {
      if (first.degree + second.degree > MOST_FACTORS) return no_form;
      Monomial both = first;
      for (int i = 0; i < second.degree; i++) both.factors[both.degree++] = second.factors[i];
      if (!add_monomial(&product, both, second.coefficient)) return no_form;
    }
  }
  return product;
}

/* How a caller wants an operand to be written. */
typedef struct {
  Affine (*form_of)(void *context, Instruction *operand);
  void *context;
} Operands;

static Affine scaled(Affine form, int64_t factor) {
  return affine_add(&(Affine){0}, factor, &form);
}

/* 0 unless the count is a constant that keeps the factor positive. */
static int64_t factor_of_shift(const Instruction *shift) {
  int bits = CHAR_BIT * type_scalar_size(shift->type);
  const Instruction *count = OPERAND(shift, 1);
  return count->op == OP_CONSTANT && count->integer >= 0 && count->integer < bits - 1 ? INT64_C(1) << count->integer
                                                                                      : 0;
}

/* The one place that knows which operations are affine. */
static Affine decode(const Instruction *operation, Operands operands) {
  Opcode op = operation->op;
  bool is_address = op == OP_ELEMENT || op == OP_ADVANCE;
  bool is_unary = op == OP_NEGATE || (op == OP_SHIFT_LEFT && factor_of_shift(operation));
  if (!is_address &&
      !(type_is_integer(operation->type) && (is_unary || op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY)))
    return no_form;
  Affine first = operands.form_of(operands.context, OPERAND(operation, 0));
  if (is_unary) return scaled(first, op == OP_NEGATE ? -1 : factor_of_shift(operation));
  Affine second = operands.form_of(operands.context, OPERAND(operation, 1));
  if (is_address) return affine_add(&first, type_layout(operation->type->element)->size, &second);
  return op == OP_MULTIPLY ? affine_multiply(&first, &second) : affine_add(&first, op == OP_ADD ? 1 : -1, &second);
}

static Affine form_as_factor(void *context, Instruction *operand) {
  (void)context;
  return affine_of_factor(operand);
}

Affine affine_of_operation(const Instruction *operation) {
  return decode(operation, (Operands){form_as_factor, NULL});
}

typedef struct {
  ValueTest is_opened;
  int fuel;
} Opening;

static bool has_index_width(const Type *type) {
  return type_is_integer(type) && type_scalar_size(type) >= (int)sizeof(int32_t);
}

static Affine open_value(void *context, Instruction *value) {
  Opening *opening = context;
  Affine form = no_form;
  if (value->operands.count && type_is_integer(value->type) && opening->fuel > 0 &&
      (!opening->is_opened.holds || opening->is_opened.holds(opening->is_opened.context, value))) {
    opening->fuel--;
    bool is_cast = value->op == OP_CONVERT && has_index_width(value->type) && has_index_width(OPERAND(value, 0)->type);
    form = is_cast ? open_value(opening, OPERAND(value, 0)) : decode(value, (Operands){open_value, opening});
  }
  return affine_is_valid(&form) ? form : affine_of_factor(value);
}

Affine affine_of_parts(Instruction *value, ValueTest is_opened) {
  return open_value(&(Opening){is_opened, MOST_OPENED}, value);
}

Affine affine_of(Instruction *value) {
  return affine_of_parts(value, (ValueTest){0});
}

bool affine_equal(const Affine *first, const Affine *second) {
  return affine_add(first, -1, second).count == 0;
}

bool affine_is_constant(const Affine *form, int64_t *constant) {
  bool has_only_constant = form->count == 1 && !form->items[0].degree;
  *constant = has_only_constant ? form->items[0].coefficient : 0;
  return has_only_constant || !form->count;
}

bool affine_has_factor(const Affine *form, const Instruction *factor) {
  FOR_EACH (monomial, *form)
    if (power_of(&monomial, factor)) return true;
  return false;
}

Affine affine_extract(Affine *form, ValueTest test) {
  if (!affine_is_valid(form)) return no_form;
  Affine extracted = {0}, left = {0};
  FOR_EACH (monomial, *form) {
    Affine *into = &left;
    for (int i = 0; i < monomial.degree; i++)
      if (test.holds(test.context, monomial.factors[i])) into = &extracted;
    into->items[into->count++] = monomial;
  }
  *form = left;
  return extracted;
}

static bool is_same_value(const void *wanted, Instruction *value) {
  return value == wanted;
}

Affine affine_extract_coefficient(Affine *form, const Instruction *variable) {
  Affine coefficient = affine_extract(form, (ValueTest){is_same_value, variable});
  FOR_EACH (monomial, coefficient) {
    if (power_of(&monomial, variable) > 1) return no_form;
    Monomial *quotient = &coefficient.items[monomial_index];
    quotient->degree = 0;
    for (int i = 0; i < monomial.degree; i++)
      if (monomial.factors[i] != variable) quotient->factors[quotient->degree++] = monomial.factors[i];
  }
  return coefficient;
}

int affine_alignment(const Affine *form, int limit) {
  if (!affine_is_valid(form)) return 1;
  int alignment = limit;
  FOR_EACH (monomial, *form)
    while (monomial.coefficient % alignment) alignment /= 2;
  return alignment;
}

bool affine_values_equal(Instruction *first, Instruction *second) {
  Affine one = affine_of(first), other = affine_of(second);
  return affine_equal(&one, &other);
}
