#include "world/trace_ids.h"

#include "analysis/effects.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "passes/clone.h"
#include "passes/pipeline.h"
#include "types/universe.h"
#include "world/closing.h"
#include "world/report.h"

typedef struct {
  Program *program;
  Map asking; /* the set of functions that lead to a call that asks for its thread */
  Map copies;
} Naming;

typedef struct {
  Instruction *id, *block;
} Identity;

static bool asks(const Naming *naming, const Function *function) {
  return map_get_pair(&naming->asking, function, NULL) != NULL;
}

static bool find_asking(Naming *naming) {
  bool has_found = false;
  FOR_EACH (function, naming->program->reached) {
    FOR_EACH_IN_FUNCTION (instruction, function) {
      if (instruction_is_intrinsic(instruction, INTRINSIC_TRACE_ID) ||
          instruction_is_intrinsic(instruction, INTRINSIC_TRACE_BLOCK) ||
          instruction_is_intrinsic(instruction, INTRINSIC_TRACE_ITERATION) ||
          (instruction_is_call(instruction) && asks(naming, instruction->callee)))
        has_found |= map_add_pair(function->arena, &naming->asking, function, NULL);
    }
  }
  return has_found;
}

static Instruction *call_helper(Builder *builder, const char *name, Instruction **arguments) {
  Function *helper = program_helper(builder->program, "Tracing", name, NULL);
  pipeline_prepare(helper);
  return build_call(builder, helper, arguments);
}

static Builder start_copy(const Function *source) {
  Function *copy = clone_declaration(source);
  /* The copy is an ordinary function even of a dispatcher, and the one for function pointers has no method. */
  if (!copy->method) copy->method = program_helper(source->program, "Tracing", "PrintIf", NULL)->method;
  Builder builder = builder_at_end(copy->blocks.items[0]);
  builder.position = source->position;
  return builder;
}

static Instruction **copy_parameters(Function *copy, const Function *source) {
  int first = copy->parameters.count;
  FOR_EACH (parameter, source->parameters) clone_parameter(copy, parameter);
  return copy->parameters.items + first;
}

static void prepend_arguments(Instruction *call, Instruction *first, Instruction *second) {
  Builder builder = builder_before(call);
  InstructionList old = call->operands;
  call->operands = (InstructionList){0};
  int start = instruction_first_argument(call);
  for (int i = 0; i < start; i++) build_add_operand(&builder, call, old.items[i]);
  build_add_operand(&builder, call, first);
  build_add_operand(&builder, call, second);
  for (int i = start; i < old.count; i++) build_add_operand(&builder, call, old.items[i]);
}

typedef enum { COPY_OF_KERNEL, COPY_OF_LOOP_BODY, COPY_OF_CALLEE } CopyKind;

static void finish_copy(Naming *naming, Builder *builder, const Function *source, Identity outer, CopyKind kind);

static Function *with_identity(Naming *naming, const Function *source) {
  Function **place = (Function **)map_place_pair(source->arena, &naming->copies, source, NULL);
  if (*place) return *place;
  Builder builder = start_copy(source);
  Function *copy = *place = builder.function;
  copy->state = FUNCTION_PREPARING; /* it may call itself */
  Identity identity;
  identity.id = function_add_parameter(copy, builder.universe->int64, "trace_id");
  identity.block = function_add_parameter(copy, builder.universe->int64, "trace_block");
  copy_parameters(copy, source);
  finish_copy(naming, &builder, source, identity, COPY_OF_CALLEE);
  return copy;
}

static bool names_iterations(const Function *body) {
  FOR_EACH_IN_FUNCTION (instruction, body)
    if (instruction_is_intrinsic(instruction, INTRINSIC_TRACE_ITERATION)) return true;
  return false;
}

/* The loops of the kernel itself are those that get distributed. */
static void name_by_index(Naming *naming, Instruction *loop) {
  const Function *body = loop->callee;
  Builder builder = start_copy(body);
  Function *copy = loop->callee = builder.function;
  Identity identity;
  if (loop->integer == 2) {
    Instruction *from = function_add_parameter(copy, builder.universe->int32, "trace_from");
    Instruction *to = function_add_parameter(copy, builder.universe->int32, "trace_to");
    prepend_arguments(loop, OPERAND(loop, 2), OPERAND(loop, 3));
    Instruction **indices = copy_parameters(copy, body) + body->parameters.count - 2;
    identity.id = call_helper(&builder, "IterationId", (Instruction *[]){indices[0], indices[1], from, to});
  } else {
    copy_parameters(copy, body);
    identity.id = names_iterations(body)
                      ? build_constant(&builder, builder.universe->int64, 0)
                      : build_convert(&builder, LIST_LAST(copy->parameters), builder.universe->int64);
  }
  identity.block = call_helper(&builder, "IterationBlock", &identity.id);
  finish_copy(naming, &builder, body, identity, COPY_OF_LOOP_BODY);
}

/* The source's parameters are the copy's last. */
static void finish_copy(Naming *naming, Builder *builder, const Function *source, Identity outer, CopyKind kind) {
  Function *copy = builder->function;
  Instruction **arguments = copy->parameters.items + copy->parameters.count - source->parameters.count;
  build_jump(builder, clone_body(source, copy, arguments).items[0]);
  function_find_dominators(copy);
  Identity iteration = outer;
  const Block *iteration_start = NULL;
  FOR_EACH_IN_FUNCTION (instruction, copy) {
    Identity identity = iteration_start && block_dominates(iteration_start, instruction->block) ? iteration : outer;
    if (instruction_is_intrinsic(instruction, INTRINSIC_TRACE_ITERATION)) {
      if (kind == COPY_OF_LOOP_BODY) {
        Builder here = builder_before(instruction);
        iteration =
            (Identity){OPERAND(instruction, 0), call_helper(&here, "IterationBlock", instruction->operands.items)};
        iteration_start = instruction->block;
      }
      instruction_remove(instruction);
    }
    if (instruction_is_intrinsic(instruction, INTRINSIC_TRACE_ID)) instruction_replace(instruction, identity.id);
    if (instruction_is_intrinsic(instruction, INTRINSIC_TRACE_BLOCK)) instruction_replace(instruction, identity.block);
    if (!instruction_is_call(instruction) || !asks(naming, instruction->callee)) continue;
    if (kind == COPY_OF_KERNEL && instruction->op == OP_PARALLEL_FOR) {
      name_by_index(naming, instruction);
      continue;
    }
    instruction->callee = with_identity(naming, instruction->callee);
    prepend_arguments(instruction, identity.id, identity.block);
  }
  function_find_users(copy);
  pipeline_optimise(copy);
}

/* A loop that came through TracedParallel was inlined from there. Parallel2D notes its indices itself. */
static void warn_of_plain_loops(const Naming *naming, const Function *kernel) {
  FOR_EACH_IN_FUNCTION (loop, kernel)
    if (loop->op == OP_PARALLEL_FOR && loop->integer == 1 && !loop->via && asks(naming, loop->callee))
      report_in(kernel, loop->position, DIAGNOSTIC_UNTRACED_LOOP,
                "in a direct call, the trace lines of this loop will all have the id 0");
}

static void name_threads(Naming *naming, EntryPoint *entry) {
  const Function *kernel = entry->function;
  /* The loop of runner.For has no direct call. */
  if (!entry->inline_kind || !text_equal(entry->inline_kind, "For")) warn_of_plain_loops(naming, kernel);
  Builder builder = start_copy(kernel);
  entry->function = builder.function;
  copy_parameters(builder.function, kernel);
  Identity identity;
  identity.id = identity.block = build_constant(&builder, builder.universe->int64, 0);
  if (entry->mode == HYB_MODE_BLOCKS) {
    identity.id = call_helper(&builder, "ThreadId", NULL);
    identity.block = call_helper(&builder, "ThreadBlock", NULL);
  }
  finish_copy(naming, &builder, kernel, identity, COPY_OF_KERNEL);
}

void trace_ids_supply(Program *program) {
  if (program->options.trace.level < 0) return;
  Naming naming = {.program = program};
  if (!find_asking(&naming)) return;
  while (find_asking(&naming)) continue;
  effects_solve(program);
  FOR_EACH (entry, program->entry_points)
    if (asks(&naming, entry->function)) name_threads(&naming, entry);
  world_list_reached(program);
}
