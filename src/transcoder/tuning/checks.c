#include "tuning/checks.h"

#include "ir/exceptions.h"
#include "types/types.h"

#include <string.h>

static int faulting_side(const Instruction *branch) {
  for (int side = 0; side < 2; side++)
    if (block_faults(SUCCESSOR(branch->block, side)) && !block_faults(SUCCESSOR(branch->block, !side))) return side;
  return -1;
}

/* A check under a handler does not end the thread, so only the guard may take it for one. */
static int failing_side(const Instruction *branch) {
  for (int side = 0; side < 2; side++)
    if (block_raises(SUCCESSOR(branch->block, side)) && !block_raises(SUCCESSOR(branch->block, !side))) return side;
  return faulting_side(branch);
}

bool instruction_is_check(const Instruction *instruction) {
  if (instruction->op == OP_BRANCH) return faulting_side(instruction) >= 0;
  return opcode_is(instruction->op, CLASS_CHECK);
}

bool instruction_may_fault(const Instruction *instruction) {
  if (!instruction_is_terminator(instruction))
    return instruction_effects(instruction) & EFFECT_FAULTS || instruction_is_check(instruction);
  FOR_EACH (successor, instruction->block->successors)
    if (block_faults(successor)) return true;
  return instruction_effects(instruction) & EFFECT_FAULTS;
}

typedef struct {
  Guard *guard;
  Block *block;
  FactList tests;
  bool is_doubtful; /* the guard might well fail where the check never does */
} Attempt;

static bool need_order(Attempt *attempt, Range smaller, Range larger, int gap) {
  attempt->is_doubtful |= smaller.is_loose || larger.is_loose;
  return smaller.is_known && larger.is_known &&
         prover_need(&attempt->guard->prover, linear_plus(smaller.high, gap), larger.low);
}

static Range range_in(Attempt *attempt, Instruction *value) {
  Prover *prover = &attempt->guard->prover;
  Range range = range_of(prover, value, facts_at(prover, attempt->block));
  attempt->is_doubtful |= !facts_are_covered(prover, attempt->block, value);
  return range;
}

static Range zero(void) {
  return (Range){.is_known = true};
}

static bool prove(Attempt *attempt, Instruction *condition, bool wanted) {
  Nest *nest = attempt->guard->nest;
  Opcode op = condition->op;
  if (op == OP_NOT) return prove(attempt, OPERAND(condition, 0), !wanted);
  if (op == (wanted ? OP_AND : OP_OR))
    return prove(attempt, OPERAND(condition, 0), wanted) && prove(attempt, OPERAND(condition, 1), wanted);
  if (nest_is_invariant(nest, condition)) {
    /* It may be the last of a series of cases, as in a virtual call. */
    FactList facts = facts_at(&attempt->guard->prover, attempt->block);
    FOR_EACH (fact, facts) attempt->is_doubtful |= !fact.is_check && nest_is_invariant(nest, fact.condition);
    LIST_PUSH(nest->arena, attempt->tests, ((Fact){condition, wanted, true}));
    return true;
  }
  if (!instruction_is_ordering(condition) || !type_is_integer(OPERAND(condition, 0)->type)) return false;
  if (!wanted) op = opcode_opposite(op);
  int smaller = op == OP_GREATER || op == OP_GREATER_EQUAL;
  Range first = range_in(attempt, OPERAND(condition, smaller));
  return need_order(attempt, first, range_in(attempt, OPERAND(condition, !smaller)), op == OP_LESS || op == OP_GREATER);
}

static bool prove_check(Attempt *attempt, Instruction *check) {
  Prover *prover = &attempt->guard->prover;
  Instruction *first = OPERAND(check, 0);
  switch (check->op) {
  case OP_CHECK_NULL: return nest_is_invariant(prover->nest, first);
  case OP_CHECK_DIVISION: return need_order(attempt, zero(), range_in(attempt, OPERAND(check, 1)), 1);
  case OP_CHECK_INDEX: {
    Range index = range_in(attempt, OPERAND(check, 1));
    return need_order(attempt, zero(), index, 0) &&
           need_order(attempt, index, range_of_length(prover, first, facts_at(prover, attempt->block)), 1);
  }
  default: return prove(attempt, first, check->op == OP_CHECK || failing_side(check));
  }
}

static bool hoist(Guard *guard, Instruction *check, bool must_be_free) {
  Nest *nest = guard->nest;
  Attempt attempt = {.guard = guard, .block = check->block};
  prover_start(&guard->prover);
  if (!prove_check(&attempt, check)) return false;
  Instruction *object = check->op == OP_CHECK_NULL ? instruction_strip_casts(OPERAND(check, 0)) : NULL;
  bool is_asked = !object;
  FOR_EACH (other, guard->objects) is_asked |= other == object;
  if (is_asked && !attempt.tests.count && guard_implies(guard)) return true;
  if (must_be_free || attempt.is_doubtful || !facts_are_covered(&guard->prover, check->block, NULL)) return false;
  guard_accept(guard);
  FOR_EACH (test, attempt.tests) LIST_PUSH(nest->arena, guard->tests, test);
  if (!is_asked) LIST_PUSH(nest->arena, guard->objects, object);
  return true;
}

static bool is_induction_step(const Instruction *value) {
  Recurrence recurrence;
  return recurrence_of(OPERAND(value, 0), &recurrence) && recurrence.next == value;
}

static bool may_overflow(const Instruction *operation) {
  return opcode_is(operation->op, CLASS_WRAPPING) && type_is_integer(operation->type) &&
         !type_is_unsigned(operation->type) && !(operation->flags & FLAG_NO_OVERFLOW);
}

static bool is_exact(Guard *guard, Instruction *operation) {
  prover_start(&guard->prover);
  return range_excludes_overflow(&guard->prover, operation) && guard_implies(guard);
}

/* Where a counter cannot wrap, the C++ compiler can count the iterations, unroll them and step pointers along. */
static void find_exact(Guard *guard, InstructionList operations, Checks *checks) {
  FOR_EACH (operation, operations) {
    prover_start(&guard->prover);
    if (is_induction_step(operation) && range_excludes_overflow(&guard->prover, operation)) guard_accept(guard);
  }
  FOR_EACH (operation, operations)
    if (is_exact(guard, operation)) LIST_PUSH(guard->nest->arena, checks->exact, operation);
}

/* A span takes its index as unsigned, which hides from the C++ compiler that neighbouring indices are neighbours. */
static void restore_sign(Guard *guard, Instruction *advance) {
  Instruction *index = OPERAND(advance, 1);
  Type *wide = index->type;
  while (index->op == OP_CONVERT && type_is_integer(index->type) &&
         type_scalar_size(index->type) >= (int)sizeof(int32_t))
    index = OPERAND(index, 0);
  if (index->type->kind != TYPE_INT32 || index == OPERAND(advance, 1) || OPERAND(OPERAND(advance, 1), 0) == index)
    return;
  Prover *prover = &guard->prover;
  prover_start(prover);
  if (!range_is_at_least(prover, range_of(prover, index, facts_at(prover, advance->block)), 0) || !guard_implies(guard))
    return;
  Builder builder = builder_before(advance);
  OPERAND(advance, 1) = build_convert(&builder, index, wide);
}

void checks_mark_exact(Guard *guard) {
  FOR_EACH_IN_FUNCTION (instruction, guard->nest->function) {
    if (instruction->op == OP_ADVANCE) restore_sign(guard, instruction);
    if (may_overflow(instruction) && is_exact(guard, instruction)) instruction->flags |= FLAG_NO_OVERFLOW;
  }
}

static bool hoist_from_table(Guard *guard, Instruction *check) {
  Prover *prover = &guard->prover;
  if (check->op != OP_CHECK_INDEX || !nest_is_invariant(guard->nest, OPERAND(check, 0))) return false;
  prover_start(prover);
  Range index = range_of(prover, OPERAND(check, 1), facts_at(prover, check->block));
  if (!index.is_known || linear_lowest(index.low) < 0 || linear_highest(index.high) > UINT8_MAX ||
      !prover_need(prover, linear_plus(index.high, 1),
                   prover_length(prover, instruction_strip_casts(OPERAND(check, 0)))))
    return false;
  guard_accept(guard);
  return true;
}

Checks checks_hoist(Guard *guard, Hoisting hoisting) {
  Nest *nest = guard->nest;
  Checks checks = {0};
  InstructionList postponed = {0}, operations = {0};
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    if (!nest_has_block(nest, instruction->block)) continue;
    if (may_overflow(instruction)) LIST_PUSH(nest->arena, operations, instruction);
    if (instruction->op == OP_BRANCH ? failing_side(instruction) < 0 : !instruction_is_check(instruction)) continue;
    bool is_hoisted = (hoisting != HOIST_FROM_LOOPS || instruction->block->loop) && hoist(guard, instruction, false);
    LIST_PUSH(nest->arena, *(is_hoisted ? &checks.hoisted : &postponed), instruction);
  }
  FOR_EACH (check, postponed) {
    bool is_hoisted = hoist(guard, check, true);
    if (!is_hoisted && hoisting == HOIST_SMALL_TABLES && hoist_from_table(guard, check))
      is_hoisted = checks.has_doubts = true;
    if (is_hoisted || instruction_is_check(check))
      LIST_PUSH(nest->arena, *(is_hoisted ? &checks.hoisted : &checks.kept), check);
  }
  find_exact(guard, operations, &checks);
  guard_prune(guard);
  return checks;
}

static bool makes_span(const Function *library) {
  const Method *method = library->method;
  if (!method) return false;
  /* The overloads with a Range or an Index throw for null. */
  FOR_EACH (parameter, method->parameters)
    if (parameter->kind != (parameter_index ? TYPE_INT32 : TYPE_ARRAY)) return false;
  const Type *result = !strcmp(method->name, ".ctor") ? method->owner : library->result;
  return type_is_span(result) && (!strcmp(method->name, "AsSpan") || type_is_span(method->owner));
}

/* In a kernel, a null array has no address and no length, so the way for any other array makes its span too. Only on a
 * GPU, since a CPU's sanitizers would object to the reference. */
static bool drop_null_case(Instruction *test) {
  Instruction *array = OPERAND(test, 0);
  if (!test->block->function->program->target.is_gpu || !makes_span(test->via) ||
      type_is_nullable_reference(array->type->element))
    return false;
  FOR_EACH (check, array->users)
    if (check->op == OP_CHECK_NULL && check->block && check->via == test->via) instruction_remove(check);
  return true;
}

void checks_assume_arrays(Guard *guard) {
  Nest *nest = guard->nest;
  FOR_EACH_IN_FUNCTION (test, nest->function) {
    if ((test->op != OP_EQUAL && test->op != OP_NOT_EQUAL) || !test->via ||
        OPERAND(test, 0)->type->kind != TYPE_ARRAY || !instruction_is_zero(OPERAND(test, 1)))
      continue;
    if (nest_is_invariant(nest, test) && facts_are_covered(&guard->prover, test->block, NULL))
      LIST_PUSH(nest->arena, guard->objects, instruction_strip_casts(OPERAND(test, 0)));
    else if (!drop_null_case(test))
      continue;
    Builder builder = builder_before(test);
    instruction_replace(test, build_constant(&builder, test->type, test->op == OP_NOT_EQUAL));
  }
}

void check_remove(Instruction *check) {
  if (check->op != OP_BRANCH) {
    instruction_remove(check);
    return;
  }
  /* The graph stays as it is until it is tidied, so that what is known about it holds on. */
  Builder builder = builder_before(check);
  OPERAND(check, 0) = build_constant(&builder, builder.universe->boolean, failing_side(check));
}

void checks_remove(const Checks *checks) {
  FOR_EACH (check, checks->hoisted) check_remove(check);
  FOR_EACH (operation, checks->exact) operation->flags |= FLAG_NO_OVERFLOW;
}
