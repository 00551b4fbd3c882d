#include "tuning/choice.h"

#include "analysis/effects.h"
#include "ir/observe.h"
#include "ir/verify.h"
#include "tuning/flatten.h"
#include "tuning/slices.h"

Version *version_new(Nest nest, const char *name) {
  Version *version = NEW(nest.arena, Version);
  Function *kernel = nest.entry->function;
  *version = (Version){.nest = nest, .name = name, .test = block_new(kernel), .otherwise = block_new(kernel)};
  return version;
}

Version *version_fork(const Version *original, const char *name) {
  const Nest *from = &original->nest;
  Version *version = version_new((Nest){.arena = from->arena, .entry = from->entry}, name);
  flatten_fork(&version->nest, from);
  return version;
}

void version_open_behind(Version *version, const Version *earlier) {
  version->guard = guard_behind(&earlier->guard, &version->nest);
  guard_open(&version->guard, version->test, version->otherwise, version->nest.call->position);
}

void version_prefer(Version *general, Version *special) {
  special->sibling = general->next;
  general->next = special;
}

void version_tidy(Version *version, const char *step) {
  guard_settle(&version->guard);
  observe_function(version->nest.function, step);
  flatten_tidy(&version->nest);
  version->guard.prover.facts = (Map){0};
}

/* Drops the parameters that it no longer uses; the indices stay last. */
static Instruction *call_of(Nest *nest, Builder *builder) {
  Function *function = nest->function;
  Instruction *call = instruction_copy(builder->function, nest->call);
  call->callee = function;
  call->operands.count = instruction_first_argument(call);
  InstructionList parameters = {0}, indices = {0};
  FOR_EACH (parameter, function->parameters) {
    Instruction *argument = nest_resolve(nest, parameter);
    bool is_view = instruction_has(argument, PROPERTY_VIEW);
    if (argument == parameter) LIST_PUSH(nest->arena, indices, parameter);
    if (argument == parameter || (!parameter->users.count && !is_view)) continue;
    if (is_view) instruction_insert(argument, builder->block, NULL);
    LIST_PUSH(nest->arena, parameters, parameter);
    build_add_operand(builder, call, argument);
  }
  FOR_EACH (index, indices) LIST_PUSH(nest->arena, parameters, index);
  FOR_EACH (parameter, parameters) parameter->integer = parameter_index;
  function->parameters = parameters;
  instruction_insert(call, builder->block, NULL);
  return call;
}

static void write_call(Version *version, Block *block, Block *after, bool has_rival) {
  Function *function = version->nest.function;
  Builder builder = builder_at_end(block);
  Instruction *call = call_of(&version->nest, &builder);
  build_jump(&builder, after);
  if (call->op == OP_PARALLEL_FOR && call->mapping != MAPPING_AS_WRITTEN)
    slices_ask_for_own_shape(version->nest.entry, call, version->nest.most_iterations);
  if (has_rival) {
    function->name = text_format(version->nest.arena, "%s.%s", function->name, version->name);
    function->comment =
        "A fast version. It relies on the test ahead of its call, which replaces the checks that it lacks.";
  }
  function->effects = effects_of_body(function);
  function->state = FUNCTION_READY;
  verify_function(function, "tuning");
}

static void jump(Block *from, Block *to) {
  Builder builder = builder_at_end(from);
  build_jump(&builder, to);
}

static void adopt(Version *version, Block *after, bool has_rival) {
  version_tidy(version, "the last step");
  /* The guard reads the function's parameters, so it ends before they change. */
  if (version->is_replaced) {
    guard_hand_over(&version->guard, &version->next->guard, version->next->test);
    adopt(version->next, after, true);
    jump(version->next->otherwise, version->otherwise);
    return;
  }
  Block *passed = block_new(after->function);
  guard_close(&version->guard, passed);
  for (Version *next = version->next; next; next = next->sibling) {
    jump(passed, next->test);
    adopt(next, after, true);
    passed = next->otherwise;
  }
  write_call(version, passed, after, has_rival || version->next || version->otherwise->predecessors.count);
}

void versions_adopt(Version *first, Instruction *call, Instruction *last) {
  Block *before = call->block, *after = block_new(before->function);
  adopt(first, after, false);
  block_move_tail(last->next, after);
  block_move_tail(call, first->otherwise);
  jump(before, first->test);
  jump(first->otherwise, after);
}
