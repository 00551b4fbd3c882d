/* inline.c: the C++ compiler inlines for speed. We inline only to see through wrappers, and so keep a function for each
 * method that the user wrote. Accepts a small method of a library, a small one that the C# compiler wrote, a method
 * that makes an exception, one of a resident array or a view, and whatever holds a parallel loop.
 *
 *   call Span.get_Length(&s)   ->   load s._length
 *
 * Limits: no recursive callee, no wrapper with a stackalloc, and 40 rounds for a function. */
#include "passes/passes.h"

#include "ir/exceptions.h"
#include "ir/graph.h"
#include "ir/residents.h"
#include "passes/clone.h"
#include "types/attributes.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"

enum { SMALL_SIZE = 12, SPECIALISED_SIZE = 150, SMALL_IL_BYTES = 160, MOST_ROUNDS = 40 };

/* .NET chooses between whole algorithms by an option, such as StringComparison, and most of them need not be read. */
static bool has_constant_option(const Instruction *call) {
  FOR_EACH (operand, call->operands)
    if (operand->op == OP_CONSTANT && operand->type->is_enum) return call->callee->is_library;
  return false;
}

/* Large methods of .NET wait until a kernel is known to reach them. */
static bool is_worth_preparing(const Function *callee) {
  const Method *method = callee->method;
  if (!callee->is_library || !method_address(method) || method_is_of_view(method) ||
      method_code_flags(method) & CODE_FLAG_AGGRESSIVE_INLINING)
    return true;
  return il_code_size(&method->owner->assembly->image, method_address(method)) <= SMALL_IL_BYTES;
}

static bool is_compiler_written(const Function *callee) {
  const Method *method = callee->method;
  if (text_equal(method->name, ".ctor")) return type_is_closure(method->owner);
  bool is_accessor = text_starts_with(method->name, "get_") || text_starts_with(method->name, "set_");
  return is_accessor && attributes_has(method->owner->assembly, method->token, COMPILER_ATTRIBUTE("CompilerGenerated"));
}

static bool is_small_wrapper(const Instruction *call) {
  const Function *callee = call->callee;
  /* Partial evaluation makes a counted loop of an iterator, but only of one that comes from a call. */
  if (method_is_of_view(callee->method)) return !type_is_interface(callee->result);
  return (callee->is_library || is_compiler_written(callee)) &&
         function_size(callee) <= (has_constant_option(call) ? SPECIALISED_SIZE : SMALL_SIZE);
}

/* The library's lambdas hide the user's, and a state that is returned cannot live on the stack. */
static bool passes_local_state(const Instruction *call) {
  const Function *callee = call->callee;
  return call->block->function->is_library_loop && type_is_closure(callee->method->owner) &&
         (callee->is_library || type_is_nullable_reference(callee->result));
}

static bool should_inline(const Instruction *call) {
  const Function *callee = call->callee;
  if (callee->state != FUNCTION_READY || callee->is_recursive || callee->refusal) return false;
  /* A loop is shared among threads only in the kernel itself, and a throw needs to know its exception. */
  if (callee->effects & EFFECT_LOOP && function_has(callee, OP_PARALLEL_FOR)) return true;
  if (callee->kind != FUNCTION_METHOD) return callee->blocks.count == 1;
  if (type_is_exception(callee->result) ||
      (text_equal(callee->method->name, ".ctor") && type_is_exception(callee->subject)))
    return true;
  /* Stack memory belongs to the call. */
  return (passes_local_state(call) || is_small_wrapper(call)) && !function_has(callee, OP_STACK_ALLOCATE);
}

static void adopt(Instruction *instruction, const Instruction *call) {
  if (instruction->position) return;
  instruction->position = call->position;
  instruction->via = call->via ? call->via : call->callee;
  instruction->variable = NULL;
}

/* Locals start as zeros at each call, which shows in a fixed buffer or through a pointer. `body` is the callee's copy.
 * .NET's own code does not count on it. Needs the callee's dominators. */
static void clear_slots(Builder *builder, const Function *callee, BlockList body) {
  if (callee->is_library) return;
  Arena *scratch = arena_open_scratch(callee->arena);
  Map assigned = {0}; /* from a slot to the block that first gives all of it a value */
  FOR_EACH_BLOCK (block, callee) {
    const Instruction *copy = body.items[block_index]->first;
    for (const Instruction *user = block->first; user; user = user->next, copy = copy->next) {
      FOR_EACH (slot, user->operands) {
        if (slot->op != OP_SLOT) continue;
        Block **first = (Block **)map_place_pair(scratch, &assigned, slot, NULL);
        if (!*first && user->op == OP_STORE && slot_index == 0) *first = block;
        if (*first && block_dominates(*first, block)) continue;
        build_store(builder, OPERAND(copy, slot_index), build_constant(builder, slot->type->element, 0));
        *first = callee->blocks.items[0];
      }
    }
  }
  arena_close_scratch(scratch);
}

void inline_call(Instruction *call) {
  Instruction *catcher = call_catcher(call);
  Landing landing = catcher ? catcher_remove(catcher) : (Landing){0};
  Block *before = call->block;
  Function *function = before->function;
  Block *after = block_new(function);
  block_move_tail(call, after);
  instruction_resolve_operands(call);
  if (!call->callee->is_library) function_find_dominators(call->callee);
  BlockList body = clone_body(call->callee, function, call->operands.items);
  Builder builder = builder_at_end(before);
  builder.position = call->position;
  clear_slots(&builder, call->callee, body);
  builder = builder_before(call);
  Instruction *result = call->type->kind == TYPE_VOID ? NULL : build(&builder, OP_PHI, call->type, NULL, NULL);
  FOR_EACH (block, body) {
    FOR_EACH_INSTRUCTION (instruction, block) adopt(instruction, call);
    if (block->last->op != OP_RETURN) continue;
    if (result) build_add_operand(&builder, result, OPERAND(block->last, 0));
    block->last->op = OP_JUMP;
    block->last->operands.count = 0;
    block_add_edge(block, after);
  }
  if (catcher) blocks_protect(body, landing);
  if (result)
    instruction_replace(call, result);
  else
    instruction_remove(call);
  builder = builder_at_end(before);
  build_jump(&builder, body.items[0]);
}

bool inline_calls(Function *function) {
  InstructionList calls = {0};
  FOR_EACH_IN_FUNCTION (call, function) {
    if (!instruction_is_call(call)) continue;
    Function *callee = call->callee;
    callee->is_recursive |= callee->state == FUNCTION_PREPARING;
    if (callee->state == FUNCTION_DECLARED && callee->kind == FUNCTION_METHOD &&
        (call->op == OP_PARALLEL_FOR || has_constant_option(call) || is_worth_preparing(callee)))
      function->program->prepare(callee);
    if (call->op == OP_CALL && should_inline(call)) LIST_PUSH(function->body_arena, calls, call);
  }
  /* A cycle of calls that closes through a delegate or a virtual call may not be marked yet. */
  if (calls.count && ++function->inline_rounds > MOST_ROUNDS) return false;
  /* From the last, so that each split moves only the instructions up to the next call. */
  for (int i = calls.count - 1; i >= 0; i--) inline_call(calls.items[i]);
  return calls.count > 0;
}
