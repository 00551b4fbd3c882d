/* launch_expansions.c: thread indices, barriers, shared memory and parallel loops. */
#include "import/expansions.h"

#include "types/members.h"
#include "types/types.h"

#include <string.h>

static Instruction *thread_value(const Call *call) {
  const char *name = call->method->name;
  if (strlen(name) != strlen("get_x") || !text_starts_with(name, "get_")) return NULL;
  Instruction *value = build_draft(call->builder, OP_THREAD_VALUE, call->result, NULL, NULL);
  instruction_set_thread_value(value, (ThreadValue)call->detail, name[strlen("get_")] - 'x');
  return build_finish(call->builder, value);
}

static Instruction *barrier(const Call *call) {
  return build(call->builder, OP_BARRIER, NULL, NULL, NULL);
}

static Instruction *allocate_shared(const Call *call) {
  Builder *builder = call->builder;
  Instruction *count = build_coerce(builder, call->arguments[1], builder->universe->int32);
  build_check(builder, HYB_FAULT_OVERFLOW, build_compare(builder, OP_GREATER_EQUAL, count, build_int32(builder, 0)),
              NULL, NULL);
  return build(builder, OP_SHARED_ALLOCATE, call->result, count, NULL);
}

static Instruction *build_loop_result(const Call *call, Instruction *completed, Instruction *lowest_break) {
  Builder *builder = call->builder;
  Instruction *result = build_spill(builder, build_constant(builder, call->result, 0));
  build_store(builder, build_field(builder, result, type_find_field(call->result, "_completed")), completed);
  if (lowest_break)
    build_store(builder, build_field(builder, result, type_find_field(call->result, "_lowestBreakIteration")),
                lowest_break);
  return build_load(builder, result);
}

static Instruction *loop_result(const Call *call) {
  return build_loop_result(call, call->arguments[0], call->arguments[1]);
}

static Instruction *parallel_for(const Call *call) {
  Builder *builder = call->builder;
  TypeList parameters = call->method->parameters;
  int dimensions = call->detail;
  if (parameters.count != 2 * dimensions + 1 || LIST_LAST(parameters)->arguments.count != dimensions) return NULL;
  Instruction *loop = build_draft(builder, OP_PARALLEL_FOR, NULL, NULL, NULL);
  FOR_EACH (type, parameters)
    build_add_operand(builder, loop, build_coerce(builder, call->arguments[type_index], type));
  build_guard(builder, OP_CHECK_NULL, LIST_LAST(loop->operands), NULL);
  loop->integer = dimensions;
  loop->callee = program_delegate_call(builder->program, LIST_LAST(parameters));
  build_finish(builder, loop);
  return call->result->kind == TYPE_VOID ? loop : build_loop_result(call, build_int32(builder, 1), NULL);
}

static Instruction *ask(const Call *call, Opcode op, Instruction *operand) {
  Instruction *question = build_draft(call->builder, op, call->result, operand, NULL);
  question->integer = call->detail;
  return build_finish(call->builder, question);
}

static Instruction *estimate(const Call *call) {
  return ask(call, OP_ESTIMATE, call->arguments[0]);
}

/* The type of most bodies tells, wherever they come from. */
static Instruction *uses_loop_state(const Call *call) {
  FOR_EACH (type, call->generic->arguments)
    if (type_is(type, KERNEL_LIBRARY ".LoopState")) return estimate(call);
  return build_constant(call->builder, call->result, false);
}

static Instruction *loop_fact(const Call *call) {
  return ask(call, OP_LOOP_FACT, NULL);
}

static Instruction *is_gpu(const Call *call) {
  return build_constant(call->builder, call->result, call->builder->program->target.is_gpu);
}

static bool names_member(const Assembly *assembly, const char *name) {
  TokenRange members = metadata_all(assembly->metadata, TABLE_MEMBER_REFERENCE);
  for (Token member = members.first; member < members.end; member++)
    if (text_equal(metadata_string(assembly->metadata, member, MEMBER_REFERENCE_NAME), name)) return true;
  return false;
}

/* A library cannot know what its users put in a ParallelOptions. */
static Instruction *options_have_tokens(const Call *call) {
  const Assembly *main = call->builder->program->assembly;
  bool may_have = !main || !main->image.is_executable;
  FOR_EACH (assembly, call->builder->universe->assemblies)
    may_have |= !assembly->is_library && names_member(assembly, "set_CancellationToken");
  return build_constant(call->builder, call->result, may_have);
}

static Instruction *name_iteration(const Call *call) {
  if (call->builder->program->options.trace.level < 0) return call->arguments[0];
  return build_intrinsic(call->builder, INTRINSIC_TRACE_ITERATION, NULL, OPERANDS(call->arguments[0]));
}

const Expansion launch_expansions[] = {
    {OURS("threadIdx"), NULL, thread_value, THREAD_INDEX},
    {OURS("blockIdx"), NULL, thread_value, BLOCK_INDEX},
    {OURS("blockDim"), NULL, thread_value, BLOCK_SIZE},
    {OURS("gridDim"), NULL, thread_value, GRID_SIZE},
    {OURS("CUDAIntrinsics"), "__syncthreads", barrier, 0},
    {OURS("SharedMemoryAllocator`1"), "allocate", allocate_shared, 0},
    {OURS("Parallel2D"), "For", parallel_for, 2},
    {"System.Threading.Tasks.Parallel", "For", parallel_for, 1},
    {PRIMITIVE, "AllocatedBytes", estimate, ESTIMATE_ALLOCATED_BYTES},
    {PRIMITIVE, "HasLoop", estimate, ESTIMATE_HAS_LOOP},
    {PRIMITIVE, "MayWait", estimate, ESTIMATE_MAY_WAIT},
    {PRIMITIVE, "TakesLock", estimate, ESTIMATE_TAKES_LOCK},
    {PRIMITIVE, "UsesLoopState", uses_loop_state, ESTIMATE_USES_LOOP_STATE},
    {PRIMITIVE, "LoopResult", loop_result, 0},
    {PRIMITIVE, "LoopSharing", loop_fact, LOOP_FACT_SHARING},
    {PRIMITIVE, "LoopFreesHeap", loop_fact, LOOP_FACT_FREES_HEAP},
    {PRIMITIVE, "IsGpu", is_gpu, 0},
    {PRIMITIVE, "OptionsHaveTokens", options_have_tokens, 0},
    {PRIMITIVE, "NameIteration", name_iteration, 0},
    {0},
};
