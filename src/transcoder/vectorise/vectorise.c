#include "vectorise/vectorise.h"

#include "ir/graph.h"
#include "passes/clone.h"
#include "types/attributes.h"
#include "types/members.h"
#include "vectorise/lowering.h"
#include "world/report.h"

enum { MOST_SHORT_SIZE = 60 };

/* Returns whether to go ahead. */
static bool report(const Function *kernel, const Position *position, const char *subject, Obstacle obstacle) {
  const Program *program = kernel->program;
  if (kernel->entry && kernel->entry->method->owner->assembly->is_library) return !obstacle.reason;
  if (!obstacle.reason) {
    if (program->options.reports_loops) report_in(kernel, position, DIAGNOSTIC_VECTORISED, "%s is vectorised", subject);
    return true;
  }
  const char *call = obstacle.method && obstacle.method->is_library
                         ? text_format(program->arena, "calls '%s', which ", obstacle.method->name)
                         : "";
  bool has_place = obstacle.position && obstacle.position->line && obstacle.position != position;
  report_in(kernel, position, DIAGNOSTIC_NOT_VECTORISED, "%s runs as on OMP, because it %s%s%s%s", subject, call,
            obstacle.reason, has_place ? ", at " : "",
            has_place ? position_text(program->arena, obstacle.position) : "");
  return false;
}

/* It is no loss, so it is told only on request, and only if no version of the loop has vectors. */
static void report_unprofitable(const Function *kernel, const Instruction *loop) {
  if (!kernel->program->options.reports_loops) return;
  FOR_EACH_IN_FUNCTION (version, kernel)
    if (version->op == OP_PARALLEL_FOR && version->position == loop->position &&
        (version->flags & FLAG_VECTORISED || version->mapping == MAPPING_TILES))
      return;
  report(kernel, loop->position, "this loop", (Obstacle){.reason = "is quicker without gathers, scatters and turns"});
}

/* Then the loop around it costs about as much as it does. */
static bool is_short(Function *body) {
  function_find_loops(body);
  FOR_EACH_IN_FUNCTION (instruction, body)
    if (instruction->callee || instruction->block->loop) return false;
  return function_size(body) <= MOST_SHORT_SIZE;
}

static bool always_vectorises(const Method *entry) {
  static const char attribute[] = OUR_ATTRIBUTE("AlwaysVectorise");
  return attributes_of_method(entry, attribute).count ||
         attributes_has(entry->owner->assembly, TOKEN(TABLE_ASSEMBLY, 1), attribute);
}

static bool vectorise_loop(Vectoriser *vectoriser, Instruction *loop, InstructionList *unprofitable) {
  Function *body = loop->callee;
  if (!body->is_recursive) body = prepare_for_gangs(vectoriser, body);
  /* The lanes have neighbouring values of the first index, and so lie in one row. */
  int index = loop->operands.count - instruction_first_argument(loop);
  bool *varies = NEW_ARRAY(vectoriser->arena, bool, body->parameters.count);
  int *strides = NEW_ARRAY(vectoriser->arena, int, body->parameters.count);
  varies[index] = true;
  strides[index] = 1;
  const Uniformity *uniformity = uniformity_of(&vectoriser->analysis, body, varies);
  Obstacle obstacle =
      body->is_recursive ? (Obstacle){.reason = "makes a recursive call"} : obstacles_find(vectoriser, uniformity);
  bool is_narrow = !obstacle.reason && loop->integer == 1 && narrow_is_stream(uniformity, strides);
  if (!obstacle.reason && !is_narrow && !profit_is_likely(vectoriser, uniformity, strides) &&
      !always_vectorises(loop->block->function->entry->method)) {
    LIST_PUSH(vectoriser->arena, *unprofitable, loop);
    return false;
  }
  if (!report(loop->block->function, loop->position, "this loop", obstacle)) return false;
  loop->flags |= FLAG_VECTORISED;
  if (is_narrow) {
    loop->callee = body;
    loop->flags |= FLAG_NARROW_BODY;
    return true;
  }
  loop->callee = variant_of_function(vectoriser, uniformity, strides, false);
  if (is_short(loop->callee)) loop->flags |= FLAG_SHORT_BODY;
  /* What this adds is cold, so it does not make a body long. */
  const bool *survived = survivors_find(uniformity);
  if (survived) loop->callee = variant_of_body(vectoriser, uniformity, strides, survived);
  return true;
}

/* The function that stands for a kernel with thread indices, and runs all its blocks. */
static Function *launcher_of(Vectoriser *vectoriser, const Function *kernel, const Uniformity *uniformity) {
  Type *state = NULL;
  Function *variant = variant_of_kernel(vectoriser, uniformity, &state), *launcher = clone_declaration(kernel);
  Instruction **arguments = NEW_ARRAY(vectoriser->arena, Instruction *, kernel->parameters.count + 1);
  FOR_EACH (parameter, kernel->parameters) arguments[parameter_index] = clone_parameter(launcher, parameter);
  Builder builder = builder_at_end(launcher->blocks.items[0]);
  launcher->effects = variant->effects;
  Instruction *run = build_intrinsic(&builder, state ? INTRINSIC_GANG_RUN_SPLIT : INTRINSIC_GANG_RUN, NULL, arguments);
  run->callee = variant;
  run->subject = state;
  build_return(&builder, NULL);
  return launcher;
}

static bool vectorise_blocks(Vectoriser *vectoriser, EntryPoint *entry) {
  Function *kernel = entry->function;
  const Uniformity *uniformity = NULL;
  Obstacle obstacle = {0};
  if (kernel->is_recursive) {
    obstacle.reason = "makes a recursive call";
  } else {
    uniformity = uniformity_of(&vectoriser->analysis, prepare_for_gangs(vectoriser, kernel), NULL);
    obstacle = obstacles_find(vectoriser, uniformity);
    if (!obstacle.reason) obstacle = obstacles_find_in_block(uniformity->function);
  }
  if (!report(kernel, kernel->position, text_format(vectoriser->arena, "kernel '%s'", entry_point_name(entry)),
              obstacle))
    return false;
  entry->function = launcher_of(vectoriser, kernel, uniformity);
  return entry->runs_own_blocks = true;
}

static bool vectorise_kernel(Vectoriser *vectoriser, EntryPoint *entry) {
  if (entry->function->program->options.checks_shared_memory) return false;
  /* Our own kernels with one axis give each iteration a long stretch of memory, which lanes would have to gather. */
  bool is_ours = entry->method->owner->assembly->is_library;
  vectoriser->has_threads = entry->mode == HYB_MODE_BLOCKS;
  if (vectoriser->has_threads) return !is_ours && vectorise_blocks(vectoriser, entry);
  bool changed = false;
  InstructionList unprofitable = {0};
  /* The C++ compiler vectorises tiles. */
  FOR_EACH_IN_FUNCTION (loop, entry->function)
    if (loop->op == OP_PARALLEL_FOR && loop->flags & FLAG_DISTRIBUTED && loop->mapping != MAPPING_TILES &&
        !(is_ours && loop->integer == 1))
      changed |= vectorise_loop(vectoriser, loop, &unprofitable);
  FOR_EACH (loop, unprofitable) report_unprofitable(entry->function, loop);
  return changed;
}

/* An intrinsic may call a function too. */
static void list_callees_first(Program *program, Map *listed, Function *function) {
  if (!map_add_pair(program->arena, listed, function, NULL)) return;
  FOR_EACH_IN_FUNCTION (call, function)
    if (instruction_is_call(call) || (call->op == OP_NATIVE && call->callee))
      list_callees_first(program, listed, call->callee);
  LIST_PUSH(program->arena, program->reached, function);
}

void vectorise(Program *program) {
  if (!program->target.has_gangs) return;
  Vectoriser vectoriser = {.arena = program->arena, .analysis.is_seed = obstacles_is_seed};
  FOR_EACH (entry, program->entry_points) program->is_vectorised |= vectorise_kernel(&vectoriser, entry);
  if (!program->is_vectorised) return;
  program->reached = (FunctionList){0};
  Map listed = {0};
  FOR_EACH (entry, program->entry_points) list_callees_first(program, &listed, entry->function);
}
