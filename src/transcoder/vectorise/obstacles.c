/* obstacles.c: what lanes cannot do together, or would do only slowly. One lane runs the way to a fault alone, so
 * there anything goes that needs no other thread. */
#include "vectorise/vectoriser.h"

#include "ir/graph.h"
#include "types/layout.h"
#include "types/types.h"

/* For one lane. A gang has them 8 or 16 times, on a stack that may have little more than 1 MiB. */
enum { SHORT_FORMULA_SIZE = 20, MOST_VALUE_BYTES = 512, MOST_LOCAL_BYTES = 16384 };

typedef struct {
  Vectoriser *vectoriser;
  Map seen;
  int64_t local_bytes;
} ObstacleSearch;

static bool is_shared_array(const Instruction *instruction) {
  return instruction_is_intrinsic(instruction, INTRINSIC_STATIC_SHARED);
}

static bool is_convergent(const Instruction *instruction) {
  return instruction_effects(instruction) & EFFECT_BARRIER && !is_shared_array(instruction);
}

bool obstacles_is_seed(const Instruction *instruction) {
  int effects = instruction_effects(instruction);
  switch (instruction->op) {
  case OP_THREAD_VALUE: /* a gang lies in one row of its block */
    return instruction_thread_value(instruction) == THREAD_INDEX && instruction_thread_axis(instruction) == AXIS_X;
  case OP_LOAD: return instruction->flags & FLAG_VOLATILE;
  case OP_NATIVE: return !is_shared_array(instruction) && effects & ~(EFFECT_READS | EFFECT_FAULTS);
  default:
    /* Across a barrier or a pause, the storage has to be the gang's own. */
    if (instruction->flags & FLAG_ON_STACK)
      return instruction->block->function->effects & (EFFECT_BARRIER | EFFECT_INDEX);
    return instruction_is_allocation(instruction);
  }
}

static bool has_divergent_loop_around(const Uniformity *uniformity, const Block *block) {
  if (!schedule_is_possible(uniformity->function)) return true;
  for (const Block *loop = block->loop; loop; loop = loop->outer_loop)
    if (uniformity->schedule.latch_of_block[loop->index]->has_divergent_exit) return true;
  return false;
}

static int64_t bytes_of_local(const Instruction *local) {
  if (local->op == OP_NEW_OBJECT || (local->op != OP_SLOT && !(local->flags & FLAG_ON_STACK))) return 0;
  int64_t bytes = type_layout(local->type->element)->size;
  FOR_EACH (length, local->operands) bytes *= length->integer;
  return bytes;
}

static bool is_large(Type *type) {
  return type->kind == TYPE_STRUCT && type_layout(type)->size > MOST_VALUE_BYTES;
}

static const char *size_obstacle(ObstacleSearch *search, const Uniformity *uniformity, const Instruction *instruction) {
  if (!uniformity->varies[instruction->id]) return NULL;
  if (map_add_pair(search->vectoriser->arena, &search->seen, instruction, search))
    search->local_bytes += bytes_of_local(instruction);
  if (search->local_bytes > MOST_LOCAL_BYTES) return "has more than 16 KiB of locals";
  bool copies_large = is_large(instruction->type);
  /* A uniform struct too becomes a vector, if each lane stores it or has its own last one from a loop. */
  FOR_EACH (operand, instruction->operands)
    copies_large |= is_large(operand->type) &&
                    (instruction->op == OP_STORE || uniformity_operand_varies(uniformity, instruction, operand_index));
  return copies_large ? "copies a struct of more than 512 bytes" : NULL;
}

static const char *own_obstacle(const Instruction *instruction, bool is_in_divergent_loop) {
  int effects = instruction_effects(instruction);
  if (instruction->op == OP_PARALLEL_FOR) return "shares a parallel loop among the threads of its blocks";
  if (instruction->op == OP_CALL)
    return effects & (EFFECT_BARRIER | EFFECT_SHARED)
               ? "has a barrier or shared memory in a call that cannot be inlined"
               : NULL;
  if (instruction_has(instruction, PROPERTY_VECTOR)) return "uses vector types or the processor's intrinsics itself";
  if (instruction_has(instruction, PROPERTY_OF_THREAD)) return "takes a lock, waits, or has data for each thread";
  if (effects & EFFECT_OUTPUT) return "prints or formats text";
  if (effects & EFFECT_HEAP) return "allocates on the heap";
  if (instruction->op == OP_NATIVE && is_convergent(instruction)) return "has a warp operation or a grid barrier";
  /* Lanes have the same one, and would race for what a program keeps for each thread. */
  if (instruction_is_intrinsic(instruction, INTRINSIC_THREAD_TOKEN)) return "reads the id of its managed thread";
  if (instruction_is_intrinsic(instruction, INTRINSIC_COUNT_TICKET)) return "takes its tickets in batches";
  if (instruction_is_intrinsic(instruction, INTRINSIC_CHECK_POLLING)) return "polls the host's data in a loop";
  if (instruction->via && prepare_is_atomic_update(instruction->via)) return NULL;
  /* A lane that has got a lock would wait at the end of the loop for those that spin on it. */
  bool observes_others = instruction->op == OP_LOAD
                             ? instruction->flags & FLAG_VOLATILE
                             : instruction_is_interlocked(instruction) && instruction->users.count;
  return is_in_divergent_loop && observes_others ? "may wait in a loop for another thread" : NULL;
}

static Obstacle search_function(ObstacleSearch *search, const Uniformity *uniformity, bool is_in_divergent_loop);

static Obstacle search_instruction(ObstacleSearch *search, const Uniformity *uniformity, const Instruction *instruction,
                                   bool is_in_divergent_loop) {
  UniformityAnalysis *analysis = &search->vectoriser->analysis;
  Obstacle obstacle = {.reason = own_obstacle(instruction, is_in_divergent_loop)};
  if (!obstacle.reason) obstacle.reason = size_obstacle(search, uniformity, instruction);
  FOR_EACH (operand, instruction->operands)
    if (!obstacle.reason && operand->op == OP_SLOT) obstacle.reason = size_obstacle(search, uniformity, operand);
  if (!obstacle.reason && instruction->op == OP_CALL && !prepare_is_atomic_update(instruction->callee) &&
      uniformity_call_varies(analysis, uniformity, instruction)) {
    const Uniformity *callee = uniformity_of_callee(analysis, uniformity, instruction);
    obstacle =
        callee ? search_function(search, callee, is_in_divergent_loop) : (Obstacle){.reason = "makes a recursive call"};
  }
  if (obstacle.position) return obstacle;
  obstacle.position = instruction->position;
  obstacle.method = instruction->via ? instruction->via : instruction->op == OP_CALL ? instruction->callee : NULL;
  return obstacle;
}

static Obstacle search_function(ObstacleSearch *search, const Uniformity *uniformity, bool is_in_divergent_loop) {
  const Function *function = uniformity->function;
  if (!map_add_pair(function->arena, &search->seen, uniformity, is_in_divergent_loop ? uniformity : NULL))
    return (Obstacle){0};
  FOR_EACH_IN_FUNCTION (instruction, function) {
    const Block *block = instruction->block;
    Obstacle obstacle = {0};
    if (!uniformity_must_fault(uniformity, block))
      obstacle = search_instruction(search, uniformity, instruction,
                                    is_in_divergent_loop || has_divergent_loop_around(uniformity, block));
    else if (is_convergent(instruction))
      obstacle =
          (Obstacle){.reason = "waits for other threads on its way to a fault", .position = instruction->position};
    if (obstacle.reason) return obstacle;
  }
  return (Obstacle){0};
}

/* Each worker of a loop with local state has a range of its own, so lanes would gather all that they read. */
static bool is_streaming_worker(const Function *function) {
  if (!function->is_library_loop || !text_starts_with(function->method->owner->full_name, KERNEL_LIBRARY ".Workers"))
    return false;
  bool reads = false;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!instruction->block->loop) continue;
    bool is_mathematics =
        instruction->op == OP_NATIVE && !instruction_effects(instruction) && type_is_float(instruction->type);
    bool is_long_formula = instruction->op == OP_CALL && !instruction_effects(instruction) &&
                           function_size(instruction->callee) > SHORT_FORMULA_SIZE;
    if (is_mathematics || is_long_formula) return false;
    reads |= instruction_effects(instruction) & EFFECT_READS;
  }
  return reads;
}

Obstacle obstacles_find(Vectoriser *vectoriser, const Uniformity *uniformity) {
  if (!schedule_is_possible(uniformity->function))
    return (Obstacle){.reason = uniformity->function->is_irreducible ? "jumps into the middle of a loop"
                                                                     : "has too many branches"};
  Obstacle obstacle = search_function(&(ObstacleSearch){.vectoriser = vectoriser}, uniformity, false);
  if (!obstacle.reason && is_streaming_worker(uniformity->function))
    obstacle.reason = "has local state or ranges, whose lanes would gather all that they read";
  return obstacle;
}

static bool varies_in_block(const Instruction *instruction) {
  return instruction->op == OP_THREAD_VALUE ? instruction_thread_value(instruction) == THREAD_INDEX
                                            : obstacles_is_seed(instruction);
}

Obstacle obstacles_find_in_block(Function *kernel) {
  const Uniformity *uniformity = uniformity_of(&(UniformityAnalysis){.is_seed = varies_in_block}, kernel, NULL);
  FOR_EACH_IN_FUNCTION (instruction, kernel) {
    bool is_for_some = uniformity_divergence(uniformity, instruction->block) || uniformity->varies[instruction->id];
    if (instruction->op == OP_BARRIER && is_for_some)
      return (Obstacle){.reason = "has a barrier that some threads may miss", .position = instruction->position};
    if (instruction->op == OP_SHARED_ALLOCATE && is_for_some)
      return (Obstacle){.reason = "may ask for other shared memory in some threads", .position = instruction->position};
  }
  return (Obstacle){0};
}
