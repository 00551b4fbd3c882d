/* library_loops.c: the kernel library writes Parallel.ForEach and loops with local state as plain loops whose bodies
 * call the user's delegates. Once such a loop is inlined where the delegates are made, it gets a body of its own that
 * calls their targets directly:
 *
 *   parallel_for worker(make_delegate F(closure), make_delegate G(closure))   ->   parallel_for worker'(closure)
 *
 * The closure then goes to one callee only, which lets closures.c pass its variables. */
#include "passes/passes.h"

#include "analysis/estimates.h"
#include "ir/builder.h"
#include "ir/draft.h"
#include "passes/clone.h"
#include "passes/pipeline.h"

static Instruction *known_delegate(Instruction *value) {
  value = instruction_strip_casts(value);
  return value->op == OP_MAKE_DELEGATE ? value : NULL;
}

bool answer_estimates(Function *function) {
  bool changed = false;
  FOR_EACH_IN_FUNCTION (question, function) {
    Instruction *delegate = question->op == OP_ESTIMATE ? known_delegate(OPERAND(question, 0)) : NULL;
    if (!delegate) continue;
    Builder builder = builder_before(question);
    int64_t answer = estimate_of(function->program, delegate->callee, (Estimate)question->integer);
    instruction_replace(question, build_constant(&builder, question->type, answer));
    changed = true;
  }
  return changed;
}

/* The parameter of the new body that gets a value. Each value is passed once. */
static Instruction *pass_value(Instruction *loop, Function *body, Instruction *value, const char *name) {
  if (value->op == OP_CONSTANT || value->op == OP_SINGLETON) return instruction_copy(body, value);
  int first = instruction_first_argument(loop);
  FOR_EACH (operand, loop->operands)
    if (operand_index >= first && operand == value) return body->parameters.items[operand_index - first];
  LIST_PUSH(loop->block->function->body_arena, loop->operands, value);
  return function_add_parameter(body, value->type, name);
}

static Instruction *pass_argument(Instruction *loop, Builder *builder, Instruction *argument,
                                  const Instruction *parameter) {
  Instruction *delegate = known_delegate(argument);
  if (!delegate)
    return build_convert(builder, pass_value(loop, builder->function, argument, parameter->text), parameter->type);
  Instruction *target = pass_value(loop, builder->function, instruction_strip_casts(OPERAND(delegate, 0)), "target");
  Instruction *copy = instruction_copy(builder->function, delegate);
  OPERAND(copy, 0) = build_convert(builder, target, builder->universe->object);
  return build_convert(builder, build_finish(builder, copy), parameter->type);
}

static void specialise(Instruction *loop) {
  Function *source = loop->callee, *body = clone_declaration(source);
  /* The user's code may be inlined into it, and what is wrong with that must be reported. */
  body->is_library = false;
  body->is_library_loop = true;
  body->position = loop->position;
  body->name = text_format(body->arena, "%s.worker", loop->block->function->name);
  draft_begin(body);
  Builder builder = builder_at_end(body->blocks.items[0]);
  int first = instruction_first_argument(loop);
  InstructionList old = loop->operands, arguments = {0};
  loop->operands = (InstructionList){0};
  for (int i = 0; i < first; i++) LIST_PUSH(loop->block->function->body_arena, loop->operands, old.items[i]);
  FOR_EACH (parameter, source->parameters) {
    bool is_index = first + parameter_index >= old.count;
    LIST_PUSH(body->body_arena, arguments,
              is_index ? clone_parameter(body, parameter)
                       : pass_argument(loop, &builder, old.items[first + parameter_index], parameter));
  }
  build_jump(&builder, clone_body(source, body, arguments.items).items[0]);
  pipeline_optimise(body);
  draft_end(body);
  loop->callee = body;
}

static bool can_specialise(Instruction *loop) {
  if (loop->op != OP_PARALLEL_FOR || loop->block->function->is_library) return false;
  const Function *body = loop->callee;
  if (body->kind != FUNCTION_METHOD || body->state != FUNCTION_READY ||
      body->method->owner->assembly != body->program->universe->kernel_library)
    return false;
  instruction_resolve_operands(loop);
  FOR_EACH (operand, loop->operands)
    if (known_delegate(operand)) return true;
  return false;
}

bool specialise_library_loops(Function *function) {
  bool changed = false;
  FOR_EACH_IN_FUNCTION (loop, function) {
    if (!can_specialise(loop)) continue;
    specialise(loop);
    changed = true;
  }
  return changed;
}
