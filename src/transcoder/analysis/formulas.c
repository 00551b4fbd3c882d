#include "analysis/formulas.h"

#include "analysis/field_runs.h"
#include "ir/graph.h"
#include "ir/residents.h"
#include "loops/tree.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

#include <stdio.h>

enum { FUEL = 200000, MOST_CALL_DEPTH = 16, WIDE = -64 /* the bits of a formula that is no value of the kernel's */ };

Formulas formulas_start(Arena *arena, EntryPoint *entry, const MemoryUse *use) {
  Formulas formulas = {.arena = arena, .entry = entry, .use = use, .fuel = FUEL};
  LIST_PUSH(arena, formulas.all, (Formula){0});
  return formulas;
}

LoopSet formula_loops(const Formulas *formulas, int formula) {
  return formulas->all.items[formula].loops;
}

static int add_formula(Formulas *formulas, HybFormula formula, LoopSet loops) {
  LIST_PUSH(formulas->arena, formulas->all, ((Formula){.formula = formula, .loops = loops}));
  return formulas->all.count - 1;
}

static int intern(Formulas *formulas, HybFormulaOperation operation, int bits, int left, int right, LoopSet loops) {
  HybFormula formula = {(int16_t)operation, (int16_t)bits, left, right};
  int **number = (int **)map_place(formulas->arena, &formulas->numbers, &formula, sizeof formula);
  if (!*number) *(*number = NEW(formulas->arena, int)) = add_formula(formulas, formula, loops);
  return **number;
}

static int constant(Formulas *formulas, int64_t value) {
  return value == (int32_t)value ? intern(formulas, HYB_FORMULA_CONSTANT, WIDE, (int)value, 0, 0) : 0;
}

static int combine(Formulas *formulas, HybFormulaOperation operation, int bits, int left, int right) {
  if (!left || !right) return 0;
  return intern(formulas, operation, bits, left, right, formula_loops(formulas, left) | formula_loops(formulas, right));
}

static int add(Formulas *formulas, int left, int right) {
  return left == constant(formulas, 0) ? right : combine(formulas, HYB_FORMULA_ADD, WIDE, left, right);
}

static int subtract(Formulas *formulas, int left, int right) {
  return combine(formulas, HYB_FORMULA_SUBTRACT, WIDE, left, right);
}

static int multiply(Formulas *formulas, int left, int right) {
  if (left == constant(formulas, 1)) return right;
  return left == constant(formulas, 0) && right ? left : combine(formulas, HYB_FORMULA_MULTIPLY, WIDE, left, right);
}

static int convert(Formulas *formulas, int bits, int value) {
  return combine(formulas, HYB_FORMULA_ADD, bits, value, constant(formulas, 0));
}

/* Written with the quotient, which then cancels in `i / width * width + i % width`. */
static int remainder_of(Formulas *formulas, int bits, int dividend, int divisor) {
  int quotient = combine(formulas, HYB_FORMULA_DIVIDE, bits, dividend, divisor);
  return subtract(formulas, dividend, multiply(formulas, quotient, divisor));
}

int formula_while(Formulas *formulas, int condition, int counter) {
  LoopSet loops = formula_loops(formulas, condition) & ~formula_loops(formulas, counter);
  return condition && counter ? intern(formulas, HYB_FORMULA_WHILE, WIDE, condition, counter, loops) : 0;
}

static bool is_truth_type(const Type *type) {
  return type->kind == TYPE_BOOL || type_is_bool_byte(type);
}

static int bits_of(const Type *type) {
  return is_truth_type(type) ? 1 : (type_is_unsigned(type) ? 8 : -8) * type_scalar_size(type);
}

Activation activation_of_call(Activation *caller, const Instruction *call) {
  return (Activation){caller->formulas, call->callee, caller, call, .depth = caller->depth + 1};
}

const Instruction *function_only_return(const Function *function) {
  const Instruction *found = NULL;
  FOR_EACH_BLOCK (block, function) {
    if (block->last->op != OP_RETURN) continue;
    if (found) return NULL;
    found = block->last;
  }
  return found;
}

static Symbol operand_symbol(Activation *activation, const Instruction *user, int index) {
  return symbol_of(activation, user->block, OPERAND(user, index));
}

static int integer_of(Activation *activation, const Block *user, const Instruction *value) {
  Symbol symbol = symbol_of(activation, user, value);
  return symbol.kind == SYMBOL_INTEGER ? symbol.formula : 0;
}

static int operand_integer(Activation *activation, const Instruction *user, int index) {
  return integer_of(activation, user->block, OPERAND(user, index));
}

static Symbol part_of_argument(Formulas *formulas, const Type *type, int parameter, int place) {
  if (type_is_integer(type))
    return (Symbol){.formula = intern(formulas, HYB_FORMULA_ARGUMENT, bits_of(type), parameter, place, 0)};
  if (type->kind == TYPE_REFERENCE) return (Symbol){SYMBOL_ADDRESS, constant(formulas, 0), parameter, place, 0};
  return (Symbol){.kind = SYMBOL_ARGUMENT, .parameter = parameter, .place = place};
}

static Symbol evaluate_parameter(Activation *activation, const Instruction *parameter) {
  const Instruction *call = activation->call;
  if (!call) return part_of_argument(activation->formulas, parameter->type, (int)parameter->integer, 0);
  int operand = instruction_first_argument(call) + (int)parameter->integer;
  if (operand < call->operands.count) return operand_symbol(activation->caller, call, operand);
  return (Symbol){.formula = activation->indices[operand - call->operands.count]};
}

/* A phi that goes up or down by the same step on every way round its loop. */
static int evaluate_induction(Activation *activation, const Instruction *phi) {
  Formulas *formulas = activation->formulas;
  const Symbol *counter = map_get_pair(&activation->counters, phi->block, NULL);
  Recurrence recurrence;
  if (!counter || !recurrence_of(phi, &recurrence) || !recurrence_is_additive(&recurrence) || !recurrence.start ||
      recurrence.next->block->loop != phi->block)
    return 0;
  int start = integer_of(activation, phi->block->dominator, recurrence.start);
  int step = integer_of(activation, recurrence.next->block, recurrence.step);
  if (formula_loops(formulas, step) & formula_loops(formulas, counter->formula)) return 0;
  return combine(formulas, recurrence.operation == OP_ADD ? HYB_FORMULA_ADD : HYB_FORMULA_SUBTRACT, bits_of(phi->type),
                 start, multiply(formulas, counter->formula, step));
}

static int evaluate_extreme(Activation *activation, const Instruction *select) {
  const Instruction *test = OPERAND(select, 0);
  if (!instruction_is_ordering(test) || OPERAND(test, 0)->type != select->type) return 0;
  int left = integer_of(activation, select->block, OPERAND(test, 0));
  int right = integer_of(activation, select->block, OPERAND(test, 1));
  int chosen = operand_integer(activation, select, 1), other = operand_integer(activation, select, 2);
  if ((chosen != left || other != right) && (chosen != right || other != left)) return 0;
  bool is_least = (test->op == OP_LESS || test->op == OP_LESS_EQUAL) == (chosen == left);
  return combine(activation->formulas, is_least ? HYB_FORMULA_MINIMUM : HYB_FORMULA_MAXIMUM, WIDE, left, right);
}

/* Shifts and masks by a constant. To the right they are divisions only where the operand is not negative. */
static int evaluate_bits(Activation *activation, const Instruction *value) {
  Formulas *formulas = activation->formulas;
  int64_t by = OPERAND(value, 1)->op == OP_CONSTANT ? OPERAND(value, 1)->integer : -1;
  if (by < 0 || (value->op == OP_AND ? by >= INT32_MAX || by & (by + 1) : by > 30)) return 0;
  int bits = bits_of(value->type), operand = operand_integer(activation, value, 0);
  int power = constant(formulas, value->op == OP_AND ? by + 1 : INT64_C(1) << by);
  if (value->op == OP_SHIFT_LEFT) return combine(formulas, HYB_FORMULA_MULTIPLY, bits, operand, power);
  operand = convert(formulas, -WIDE, operand);
  if (value->op == OP_AND) return remainder_of(formulas, bits, operand, power);
  return combine(formulas, HYB_FORMULA_DIVIDE, bits, operand, power);
}

static int evaluate_length(Activation *activation, const Instruction *length) {
  Symbol array = operand_symbol(activation, length, 0);
  const Type *type = OPERAND(length, 0)->type;
  if (array.kind != SYMBOL_ARGUMENT || type->kind != TYPE_ARRAY) return 0;
  size_t place = length->op == OP_DIMENSION && type->rank > 1
                     ? sizeof(HybArray) + (size_t)length->integer * sizeof(int32_t)
                     : offsetof(HybArray, length);
  return part_of_argument(activation->formulas, length->type, array.parameter, array.place + (int)place).formula;
}

static int evaluate_load(Activation *activation, const Instruction *load) {
  Formulas *formulas = activation->formulas;
  const Instruction *address = OPERAND(load, 0);
  Field *field = address->field;
  if ((address->op != OP_STATIC && address->op != OP_FIELD) || field->type != load->type || load->flags & FLAG_VOLATILE)
    return 0;
  Symbol object = address->op == OP_FIELD ? operand_symbol(activation, address, 0) : (Symbol){.parameter = -1};
  if (address->op == OP_FIELD && (object.kind != SYMBOL_ARGUMENT || object.place || field->owner->kind != TYPE_CLASS))
    return 0;
  if (resident_of((Instruction *)load, "count"))
    return intern(formulas, HYB_FORMULA_COUNT, WIDE, object.parameter, 0, 0);
  /* A span or a ref may lead to a field. */
  FOR_EACH (access, formulas->use->accesses)
    if (access.is_write && place_is_host(access.place) &&
        (access.place->field ? field_place(access.place->field) == field_place(field) : !access.place->element))
      return 0;
  EntryPoint *entry = formulas->entry;
  int number = 0;
  while (number < entry->formula_fields.count && entry->formula_fields.items[number] != field) number++;
  if (number == entry->formula_fields.count) LIST_PUSH(entry->function->arena, entry->formula_fields, field);
  return intern(formulas, HYB_FORMULA_FIELD, bits_of(load->type), object.parameter, number, 0);
}

static int evaluate_integer(Activation *activation, const Instruction *value) {
  static const HybFormulaOperation operations[OPCODE_COUNT] = {[OP_ADD] = HYB_FORMULA_ADD,
                                                               [OP_SUBTRACT] = HYB_FORMULA_SUBTRACT,
                                                               [OP_MULTIPLY] = HYB_FORMULA_MULTIPLY,
                                                               [OP_DIVIDE] = HYB_FORMULA_DIVIDE};
  Formulas *formulas = activation->formulas;
  int bits = bits_of(value->type);
  Opcode op = instruction_unchecked_opcode(value);
  switch (op) {
  case OP_CONSTANT: return value->integer < 0 && bits > 0 ? 0 : constant(formulas, value->integer);
  case OP_PHI: return evaluate_induction(activation, value);
  case OP_SELECT: return evaluate_extreme(activation, value);
  case OP_CONVERT: return convert(formulas, bits, operand_integer(activation, value, 0));
  case OP_NEGATE:
    return combine(formulas, HYB_FORMULA_SUBTRACT, bits, constant(formulas, 0), operand_integer(activation, value, 0));
  case OP_REMAINDER:
    return remainder_of(formulas, bits, operand_integer(activation, value, 0), operand_integer(activation, value, 1));
  case OP_AND:
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT: return evaluate_bits(activation, value);
  case OP_LENGTH:
  case OP_DIMENSION: return evaluate_length(activation, value);
  case OP_LOAD: return evaluate_load(activation, value);
  case OP_THREAD_VALUE: {
    int which = instruction_thread_value(value), axis = instruction_thread_axis(value);
    if (formulas->entry->mode != HYB_MODE_BLOCKS) return 0;
    return intern(formulas, HYB_FORMULA_THREAD, bits, which, axis, which == THREAD_INDEX || which == BLOCK_INDEX);
  }
  default:
    if (!operations[op]) return 0;
    int left = operand_integer(activation, value, 0);
    return left ? combine(formulas, operations[op], bits, left, operand_integer(activation, value, 1)) : 0;
  }
}

static Symbol evaluate_element(Activation *activation, const Instruction *element) {
  Formulas *formulas = activation->formulas;
  Symbol base = operand_symbol(activation, element, 0);
  if (element->op == OP_ELEMENT && base.kind == SYMBOL_ARGUMENT)
    base = part_of_argument(formulas, element->type, base.parameter, base.place);
  if (base.kind != SYMBOL_ADDRESS || element->type->element->kind == TYPE_VOID) return (Symbol){0};
  int size = constant(formulas, type_layout(element->type->element)->size);
  base.formula = add(formulas, base.formula, multiply(formulas, size, operand_integer(activation, element, 1)));
  return base;
}

static Symbol evaluate_member(Activation *activation, const Instruction *member) {
  Symbol whole = operand_symbol(activation, member, 0);
  const Field *field = member->field;
  if (whole.kind != (member->op == OP_FIELD ? SYMBOL_ADDRESS : SYMBOL_ARGUMENT) || field->owner->kind != TYPE_STRUCT)
    return (Symbol){0};
  type_layout(field->owner);
  if (member->op == OP_EXTRACT)
    return part_of_argument(activation->formulas, member->type, whole.parameter, whole.place + field->offset);
  whole.displacement += field->offset;
  return whole;
}

static Symbol evaluate(Activation *activation, const Instruction *value) {
  if (value->op == OP_PARAMETER) return evaluate_parameter(activation, value);
  if (value->op == OP_FIELD || value->op == OP_EXTRACT) return evaluate_member(activation, value);
  if (value->op == OP_ELEMENT || value->op == OP_ADVANCE) return evaluate_element(activation, value);
  if (value->op == OP_CALL) {
    const Instruction *exit = function_only_return(value->callee);
    if (!exit || !exit->operands.count || value->callee->is_recursive || activation->depth >= MOST_CALL_DEPTH)
      return (Symbol){0};
    Activation callee = activation_of_call(activation, value);
    return operand_symbol(&callee, exit, 0);
  }
  if (type_is_integer(value->type)) return (Symbol){.formula = evaluate_integer(activation, value)};
  const Instruction *uncast = instruction_strip_casts((Instruction *)value);
  return uncast != value ? symbol_of(activation, value->block, uncast) : (Symbol){0};
}

Symbol symbol_of(Activation *activation, const Block *user, const Instruction *value) {
  Formulas *formulas = activation->formulas;
  Symbol **known = (Symbol **)map_place_pair(formulas->arena, &activation->symbols, value, NULL);
  if (!*known) {
    *known = NEW(formulas->arena, Symbol); /* what depends on itself is unknown */
    if (formulas->fuel-- > 0) **known = evaluate(activation, value);
  }
  Symbol symbol = **known;
  /* A counter means nothing after its loop. */
  if (value->block && value->block->loop && !block_is_in_loop(user, value->block->loop)) symbol.formula = 0;
  return symbol;
}

bool conditions_have(const Conditions *conditions, int condition) {
  for (int i = 0; i < conditions->count; i++)
    if (conditions->items[i] == condition) return true;
  return false;
}

bool conditions_add(Conditions *conditions, int condition) {
  if (conditions_have(conditions, condition)) return true;
  if (!condition || conditions->count == HYB_MOST_CONDITIONS) return false;
  conditions->items[conditions->count++] = condition;
  return true;
}

/* That low + gap <= high. */
static bool add_order(Conditions *conditions, Formulas *formulas, int low, int gap, int high) {
  HybFormula lower = formulas->all.items[low].formula, upper = formulas->all.items[high].formula;
  if (formulas->fuel-- <= 0) return false;
  if (upper.operation == HYB_FORMULA_MINIMUM)
    return add_order(conditions, formulas, low, gap, upper.left) &&
           add_order(conditions, formulas, low, gap, upper.right);
  if (lower.operation == HYB_FORMULA_MAXIMUM)
    return add_order(conditions, formulas, lower.left, gap, high) &&
           add_order(conditions, formulas, lower.right, gap, high);
  return conditions_add(conditions, subtract(formulas, high, add(formulas, constant(formulas, gap), low)));
}

static bool add_comparison(Conditions *conditions, Formulas *formulas, Opcode op, int left, int right) {
  switch (op) {
  case OP_LESS:
  case OP_LESS_EQUAL: return add_order(conditions, formulas, left, op == OP_LESS, right);
  case OP_GREATER:
  case OP_GREATER_EQUAL: return add_order(conditions, formulas, right, op == OP_GREATER, left);
  case OP_EQUAL:
    return add_order(conditions, formulas, left, 0, right) && add_order(conditions, formulas, right, 0, left);
  default: return conditions_add(conditions, combine(formulas, HYB_FORMULA_DIFFERS, WIDE, left, right));
  }
}

/* 1 for an array that has elements. Unknown for any other, which may be null. */
static int presence_of(Activation *activation, const Block *user, const Instruction *array) {
  Formulas *formulas = activation->formulas;
  Symbol symbol = symbol_of(activation, user, array);
  if (symbol.kind != SYMBOL_ARGUMENT) return 0;
  int length =
      intern(formulas, HYB_FORMULA_ARGUMENT, -32, symbol.parameter, symbol.place + (int)offsetof(HybArray, length), 0);
  return combine(formulas, HYB_FORMULA_DIVIDE, WIDE, length, length);
}

/* 0 or 1, wherever its formula is known. */
static bool is_truth(const Instruction *value) {
  if (value->op == OP_CONVERT && is_truth(OPERAND(value, 0))) return type_is_integer(value->type);
  if (value->op == OP_AND || value->op == OP_OR) return is_truth(OPERAND(value, 0)) && is_truth(OPERAND(value, 1));
  return is_truth_type(value->type);
}

/* That the integer is not 0, or that it is. */
static bool add_truth(Conditions *conditions, Activation *activation, const Block *user, const Instruction *value,
                      bool holds) {
  Formulas *formulas = activation->formulas;
  if (formulas->fuel-- <= 0 || (value->block && value->block->loop && !block_is_in_loop(user, value->block->loop)))
    return false;
  if (value->op == OP_CONVERT && is_truth(OPERAND(value, 0)))
    return add_truth(conditions, activation, user, OPERAND(value, 0), holds);
  if (value->op == OP_NOT && value->type->kind == TYPE_BOOL)
    return add_truth(conditions, activation, user, OPERAND(value, 0), !holds);
  if (value->op == (holds ? OP_AND : OP_OR) && is_truth(value)) {
    bool is_exact = add_truth(conditions, activation, user, OPERAND(value, 0), holds);
    return add_truth(conditions, activation, user, OPERAND(value, 1), holds) && is_exact;
  }
  if (!instruction_is_comparison(value))
    return add_comparison(conditions, formulas, holds ? OP_NOT_EQUAL : OP_EQUAL, integer_of(activation, user, value),
                          constant(formulas, 0));
  const Instruction *left = OPERAND(value, 0), *right = OPERAND(value, 1);
  Opcode op = holds ? value->op : opcode_opposite(value->op);
  if (left->type->kind == TYPE_ARRAY && instruction_is_zero(right))
    return add_comparison(conditions, formulas, op, presence_of(activation, user, left), constant(formulas, 0));
  if (!type_is_integer(left->type) || left->type->kind != right->type->kind) return false;
  if (!instruction_is_ordering(value) && instruction_is_zero(right))
    return add_truth(conditions, activation, user, left, op == OP_NOT_EQUAL);
  return add_comparison(conditions, formulas, op, integer_of(activation, user, left),
                        integer_of(activation, user, right));
}

bool conditions_add_edge(Conditions *conditions, Activation *activation, const Block *from, const Block *to) {
  return from->last->op == OP_BRANCH &&
         add_truth(conditions, activation, from, OPERAND(from->last, 0), to == SUCCESSOR(from, 0));
}

/* Never the same formula as another loop's. */
static int new_counter(Formulas *formulas, int first_test, int fall, int loop_depth) {
  if (!first_test || !fall) return 0;
  return add_formula(formulas, (HybFormula){HYB_FORMULA_COUNTER, WIDE, first_test, fall}, (LoopSet)1 << loop_depth);
}

static void set_test(Formulas *formulas, int counter, int test) {
  int check = combine(formulas, HYB_FORMULA_TEST, WIDE, test, counter);
  formulas->all.items[counter].test = check;
}

/* The conditions on which the loop goes on from `exit`, with this formula for its counter. */
static Conditions test_with(Activation *activation, const Block *header, const Block *exit, int counter) {
  Arena *arena = activation->formulas->arena;
  Symbol *symbol = NEW(arena, Symbol);
  symbol->formula = counter;
  *map_place_pair(arena, &activation->counters, header, NULL) = counter ? symbol : NULL;
  activation->symbols = (Map){0};
  Conditions test = {0};
  conditions_add_edge(&test, activation, exit, SUCCESSOR(exit, !block_is_in_loop(SUCCESSOR(exit, 0), header)));
  return test;
}

static bool tests_every_iteration(const Block *block, const Block *header) {
  if (block->loop != header || block->last->op != OP_BRANCH ||
      block_is_in_loop(SUCCESSOR(block, 0), header) == block_is_in_loop(SUCCESSOR(block, 1), header))
    return false;
  FOR_EACH (latch, header->predecessors)
    if (block_is_in_loop(latch, header) && !block_dominates(block, latch)) return false;
  return true;
}

/* The first two iterations suggest how long the loop runs. Only the launch's check of the real test is relied on. */
int activation_count_loop(Activation *activation, const Block *header, int loop_depth) {
  Formulas *formulas = activation->formulas;
  FOR_EACH_BLOCK (exit, activation->function) {
    if (!tests_every_iteration(exit, header)) continue;
    Conditions first = test_with(activation, header, exit, constant(formulas, 0));
    Conditions second = test_with(activation, header, exit, constant(formulas, 1));
    for (int i = 0; i < first.count && i < second.count; i++) {
      if (first.items[i] == second.items[i]) continue;
      int fall = subtract(formulas, first.items[i], second.items[i]);
      int counter = new_counter(formulas, first.items[i], fall, loop_depth);
      Conditions test = test_with(activation, header, exit, counter);
      if (i >= test.count) continue;
      set_test(formulas, counter, test.items[i]);
      return counter;
    }
    test_with(activation, header, exit, 0);
  }
  return 0;
}

bool activation_count_indices(Activation *body, int loop_depth, Conditions *bounds) {
  Formulas *formulas = body->formulas;
  const Instruction *loop = body->call;
  int one = constant(formulas, 1);
  bool is_known = true;
  for (int axis = 0; axis < loop->integer; axis++) {
    int from = operand_integer(body->caller, loop, 2 * axis), to = operand_integer(body->caller, loop, 2 * axis + 1);
    int last = subtract(formulas, to, add(formulas, one, from));
    int counter = new_counter(formulas, last, one, loop_depth), test = subtract(formulas, last, counter);
    if (counter) set_test(formulas, counter, test);
    /* The body of a Parallel2D.For takes the index of the second range first. */
    body->indices[loop->integer - 1 - axis] = add(formulas, from, counter);
    is_known &= conditions_add(bounds, formula_while(formulas, test, counter));
  }
  return is_known;
}
