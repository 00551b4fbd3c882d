#include "passes/processor_tests.h"

#include "import/import.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "types/members.h"
#include "types/types.h"

/* Generics can make the methods endless. */
enum { MOST_DEPTH = 8 };

static Method *initialiser_of_flag(const Field *field) {
  bool is_flag = field && field->token && field->flags & FIELD_FLAG_READ_ONLY && type_is_bool_byte(field->type) &&
                 !field->owner->assembly->is_library;
  return is_flag ? type_find_method(field->owner, ".cctor", 0) : NULL;
}

static Method *as_users_test(Method *method) {
  return method && type_is_bool_byte(method->signature.result) && !method->owner->assembly->is_library ? method : NULL;
}

static bool asks_processor(Program *program, Method *method, int depth) {
  if (!method || !method->token || !method_address(method) || depth > MOST_DEPTH) return false;
  void **answer = map_place_pair(program->arena, &program->processor_tests, method, NULL);
  if (*answer) return *answer == method;
  *answer = program;
  Scope scope = method_scope(method);
  Arena *scratch = arena_open_scratch(program->arena);
  IlBody body = il_read(scratch, &scope.assembly->image, method_address(method));
  FOR_EACH (il, body.instructions) {
    bool is_call = il.operation == IL_CALL || il.operation == IL_CALL_VIRTUAL;
    Method *callee = is_call ? member_resolve_method(&scope, (Token)il.operand) : NULL;
    Field *field = il.operation == IL_LOAD_STATIC ? member_resolve_field(&scope, (Token)il.operand) : NULL;
    if ((callee && import_asks_for_hardware(callee)) ||
        asks_processor(program, field ? initialiser_of_flag(field) : as_users_test(callee), depth + 1))
      *answer = method;
  }
  arena_close_scratch(scratch);
  return *answer == method;
}

static bool is_same_constant(const Instruction *value, const Instruction *other) {
  return value->op == OP_CONSTANT && (!other || value->integer == other->integer);
}

static const Instruction *constant_result(const Function *function) {
  const Instruction *result = NULL;
  FOR_EACH_BLOCK (block, function) {
    if (block->last->op != OP_RETURN) continue;
    if (!is_same_constant(OPERAND(block->last, 0), result)) return NULL;
    result = OPERAND(block->last, 0);
  }
  return result;
}

static bool is_assigned_before(InstructionList stores, const Instruction *use) {
  FOR_EACH (store, stores)
    if (instruction_dominates(store, use)) return true;
  return false;
}

/* What the flag holds at a load in the initialiser, or with a null `load` after it. It starts as false. */
static const Instruction *constant_flag(Function *initialiser, const Field *flag, const Instruction *load) {
  const Instruction *value = NULL;
  InstructionList stores = {0};
  FOR_EACH_IN_FUNCTION (user, initialiser) {
    FOR_EACH (operand, user->operands) {
      if (operand->op != OP_STATIC || operand->field != flag || user->op == OP_LOAD) continue;
      if (user->op != OP_STORE || operand_index || !is_same_constant(OPERAND(user, 1), value)) return NULL;
      value = OPERAND(user, 1);
      LIST_PUSH(initialiser->arena, stores, user);
    }
  }
  if (!value || !value->integer) return value;
  function_find_dominators(initialiser);
  FOR_EACH_BLOCK (block, initialiser)
    if (!load && block->last->op == OP_RETURN && !is_assigned_before(stores, block->last)) return NULL;
  return !load || is_assigned_before(stores, load) ? value : NULL;
}

static const Instruction *known_answer(Function *function, const Instruction *instruction) {
  Program *program = function->program;
  bool is_call = instruction->op == OP_CALL && instruction->callee->kind == FUNCTION_METHOD;
  bool is_static = instruction->op == OP_LOAD && OPERAND(instruction, 0)->op == OP_STATIC;
  const Field *flag = is_static ? OPERAND(instruction, 0)->field : NULL;
  Method *method = is_call ? as_users_test(instruction->callee->method) : initialiser_of_flag(flag);
  if (!asks_processor(program, method, 0)) return NULL;
  Function *source = is_call ? instruction->callee : program_function(program, method);
  if (flag && source == function) return constant_flag(source, flag, instruction);
  program->prepare(source);
  if (source->state != FUNCTION_READY) return NULL;
  return is_call ? constant_result(source) : constant_flag(source->uncut ? source->uncut : source, flag, NULL);
}

bool fold_processor_tests(Function *function) {
  bool changed = false;
  FOR_EACH_IN_FUNCTION (user, function) {
    FOR_EACH (operand, user->operands) {
      const Instruction *answer = type_is_bool_byte(operand->type) ? known_answer(function, operand) : NULL;
      if (!answer) continue;
      /* The call stays if it does anything else. */
      Builder builder = builder_before(user);
      OPERAND(user, operand_index) = build_constant(&builder, operand->type, answer->integer);
      changed = true;
    }
  }
  return changed;
}
