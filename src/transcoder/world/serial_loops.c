#include "world/serial_loops.h"

#include "analysis/effects.h"
#include "analysis/usage.h"
#include "ir/control.h"
#include "ir/graph.h"
#include "ir/residents.h"
#include "ir/uses.h"
#include "loops/tree.h"
#include "passes/pipeline.h"
#include "passes/splitting.h"
#include "types/layout.h"
#include "types/types.h"
#include "world/closing.h"

#include <hybridizer/launch.h>

enum { MOST_OUTLINED = 32, MOST_CALL_DEPTH = 4, MOST_CAPTURED_BYTES = 512 };
enum { RESULT_BYTES = 8, MOST_RESULTS = HYB_RESULT_BYTES / RESULT_BYTES };
enum { PLAIN_EFFECTS = EFFECT_READS | EFFECT_WRITES | EFFECT_FAULTS | EFFECT_THREAD };

/* What is to be moved: a loop with the blocks where it faults, or one call. */
typedef struct {
  Arena *arena;
  const Block *header;
  const Instruction *call;
  Map seen;
  int effects, captured_bytes;
  bool leaves_results;     /* it may, and has to */
  InstructionList results; /* that later code uses */
} Candidate;

static bool holds_block(const Candidate *candidate, const Block *block) {
  return candidate->header && block_belongs_to_loop(block, candidate->header);
}

static bool holds(const Candidate *candidate, const Instruction *instruction) {
  return instruction == candidate->call || (instruction->block && holds_block(candidate, instruction->block));
}

static bool comes_from_host(Candidate *candidate, Instruction *value) {
  if (!type_layout(value->type)->has_pointers || is_resident_data(value) ||
      !map_add_pair(candidate->arena, &candidate->seen, value, NULL))
    return true;
  Opcode op = value->op;
  bool is_plain_call = op == OP_CALL && !(instruction_effects(value) & ~PLAIN_EFFECTS);
  if (op != OP_PARAMETER && op != OP_STATIC && op != OP_CONSTANT && op != OP_LOAD && op != OP_PHI && !is_plain_call &&
      !opcode_is(op, CLASS_ADDRESS | CLASS_PART | CLASS_CONVERSION | CLASS_SELECTION))
    return false;
  FOR_EACH (operand, value->operands)
    if (!comes_from_host(candidate, operand)) return false;
  return true;
}

static bool has_stack_allocations(const Function *kernel) {
  FOR_EACH_IN_FUNCTION (instruction, kernel) {
    if (instruction->flags & FLAG_ON_STACK || instruction->op == OP_STACK_ALLOCATE) return true;
    FOR_EACH (operand, instruction->operands)
      if (operand->op == OP_SLOT && usage_of(operand) & USAGE_ESCAPES) return true;
  }
  return false;
}

static bool only_reads(const Instruction *user, const Instruction *slot) {
  int usage = user->op == OP_LOAD    ? USAGE_READ
              : user->op == OP_FIELD ? usage_of(user)
              : user->op == OP_CALL  ? 0
                                     : USAGE_WRITTEN;
  FOR_EACH (operand, user->operands)
    if (operand == slot && user->op == OP_CALL) usage |= user->callee->parameters.items[operand_index]->usage;
  return !(usage & ~(USAGE_READ | USAGE_PASSED));
}

/* It can have a copy of a struct that it only reads, such as a matrix with an indexer. Without stack allocations, that
 * can lead to none of the method's own memory. */
static bool add_struct(Candidate *candidate, Instruction *slot, const Function *kernel) {
  if (slot->op != OP_SLOT || slot->integer || usage_of(slot) & (USAGE_ESCAPES | USAGE_STEPS) ||
      has_stack_allocations(kernel))
    return false;
  FOR_EACH (user, slot->users)
    if (holds(candidate, user) && !only_reads(user, slot)) return false;
  candidate->captured_bytes += type_layout(slot->type->element)->size;
  return true;
}

static bool add_result(Candidate *candidate, Instruction *value) {
  LIST_PUSH(candidate->arena, candidate->results, value);
  return candidate->leaves_results && (type_is_integer(value->type) || type_is_float(value->type)) &&
         candidate->results.count <= MOST_RESULTS;
}

static bool add_instruction(Candidate *candidate, Instruction *instruction) {
  candidate->effects |= instruction_effects(instruction);
  bool is_result = false;
  FOR_EACH (user, instruction->users) is_result |= !holds(candidate, user);
  if (is_result && !add_result(candidate, instruction)) return false;
  FOR_EACH (operand, instruction->operands) {
    if (holds(candidate, operand) || !map_add_pair(candidate->arena, &candidate->seen, operand, candidate)) continue;
    if (!add_struct(candidate, operand, instruction->block->function) && !comes_from_host(candidate, operand))
      return false;
    if (operand->op != OP_CONSTANT) candidate->captured_bytes += type_layout(operand->type)->size;
  }
  return true;
}

static bool is_worth_moving(const Candidate *candidate) {
  bool has_work = candidate->leaves_results ? candidate->results.count && candidate->effects & EFFECT_READS
                                            : candidate->effects & EFFECT_WRITES;
  return has_work && !(candidate->effects & ~PLAIN_EFFECTS) && candidate->captured_bytes <= MOST_CAPTURED_BYTES;
}

/* The body gets a slot of its own for each struct, which the caller loads. */
static void pass_by_value(Builder *caller, Instruction **argument, Function *body, Instruction *parameter) {
  function_find_users(body);
  Builder inside = builder_before(body->blocks.items[0]->last);
  Instruction *slot = build_slot(&inside, parameter->type->element, parameter->text);
  uses_replace(parameter, slot);
  parameter->type = parameter->type->element;
  build_store(&inside, slot, parameter);
  *argument = build_load(caller, *argument);
}

/* The results come back through the end of the frame. */
static void pass_results(const Candidate *candidate, Block *caller, Block *end, Block *after) {
  Builder ahead = builder_before(caller->last), inside = builder_before(end->last),
          behind = builder_before(after->last);
  /* Planning has not listed the loop's writes, so run_ahead.h could not tell that they need one. */
  if (candidate->results.count) build_intrinsic(&behind, INTRINSIC_JOIN_STAGES, NULL, OPERANDS(NULL));
  FOR_EACH (result, candidate->results) {
    Instruction *offset = build_int32(&ahead, HYB_FRAME_BYTES - HYB_RESULT_BYTES + result_index * RESULT_BYTES);
    Instruction *place = build_intrinsic(&ahead, INTRINSIC_IN_FRAME, type_reference_to(result->type), OPERANDS(offset));
    Instruction *value = build_load(&behind, place);
    FOR_EACH (user, result->users) {
      FOR_EACH (operand, user->operands)
        if (operand == result && !holds(candidate, user)) OPERAND(user, operand_index) = value;
    }
    build_store(&inside, place, result);
  }
}

/* What lies between the two edges goes. */
static void outline(const Candidate *candidate, Block *ahead, Block *first, Block *last, Block *behind,
                    const Position *position) {
  Block *start = block_insert_on_edge(ahead, first), *caller = block_insert_on_edge(ahead, start);
  Block *after = block_insert_on_edge(last, behind), *end = block_insert_on_edge(last, after);
  pass_results(candidate, caller, end, after);
  block_remove_terminator(end);
  Builder builder = builder_at_end(end);
  build(&builder, OP_RETURN, NULL, NULL, NULL);
  InstructionList arguments;
  Function *body = split_off(candidate->arena, start, &arguments);
  body->name = text_format(body->arena, "%s (loop)", body->name);
  body->result = builder.universe->nothing;
  function_add_parameter(body, builder.universe->int32, "once");
  builder = builder_at_end(caller);
  builder.position = position;
  FOR_EACH (argument, arguments)
    if (argument->op == OP_SLOT)
      pass_by_value(&builder, &arguments.items[argument_index], body, body->parameters.items[argument_index]);
  pipeline_optimise(body);
  Instruction *loop = build_draft(&builder, OP_PARALLEL_FOR, NULL, build_int32(&builder, 0), build_int32(&builder, 1));
  FOR_EACH (argument, arguments) build_add_operand(&builder, loop, argument);
  loop->integer = 1;
  loop->callee = body;
  loop->flags |= FLAG_DISTRIBUTED;
  build_finish(&builder, loop);
  build_jump(&builder, after);
}

static bool outline_loop(Arena *arena, Block *header, bool leaves_results) {
  Candidate candidate = {.arena = arena, .header = header, .leaves_results = leaves_results};
  BlockList entries = {0}, exits = {0};
  FOR_EACH_BLOCK (block, header->function) {
    bool is_inside = holds_block(&candidate, block);
    FOR_EACH (successor, block->successors) {
      if (holds_block(&candidate, successor) == is_inside) continue;
      LIST_PUSH(arena, *(is_inside ? &exits : &entries), block);
      LIST_PUSH(arena, *(is_inside ? &exits : &entries), successor);
    }
    FOR_EACH_INSTRUCTION (instruction, block)
      if (is_inside && !add_instruction(&candidate, instruction)) return false;
  }
  if (entries.count != 2 || exits.count != 2 || !is_worth_moving(&candidate)) return false;
  outline(&candidate, entries.items[0], entries.items[1], exits.items[0], exits.items[1], header->last->position);
  return true;
}

static bool has_loop(Function *function, int depth) {
  function_find_loops(function);
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction->block->loop || (instruction->op == OP_CALL && depth && has_loop(instruction->callee, depth - 1)))
      return true;
  return false;
}

static bool outline_call(Arena *arena, Instruction *call, bool leaves_results) {
  Candidate candidate = {.arena = arena, .call = call, .leaves_results = leaves_results};
  if (!add_instruction(&candidate, call) || !is_worth_moving(&candidate) || !has_loop(call->callee, MOST_CALL_DEPTH))
    return false;
  Block *ahead = call->block;
  Builder builder = builder_before(call);
  Block *own = build_split(&builder);
  build_jump(&builder, own);
  builder = builder_before(call->next);
  Block *behind = build_split(&builder);
  build_jump(&builder, behind);
  outline(&candidate, ahead, own, own, behind, call->position);
  return true;
}

/* Outer loops come first. A call in a loop that stays would be made too often to be worth a join. */
static bool outline_one(Arena *arena, Function *kernel, bool leaves_results) {
  function_order_blocks(kernel);
  function_find_users(kernel);
  function_find_loops(kernel);
  Map time_loops = {0};
  FOR_EACH_IN_FUNCTION (loop, kernel) {
    for (const Block *outer = loop->block->loop; outer && loop->op == OP_PARALLEL_FOR; outer = outer->outer_loop)
      map_add_pair(arena, &time_loops, outer, NULL);
  }
  FOR_EACH_BLOCK (block, kernel) {
    const Block *around = block->loop == block ? block->outer_loop : block->loop;
    if (around && !map_get_pair(&time_loops, around, NULL)) continue;
    if (block->loop == block && !map_get_pair(&time_loops, block, NULL)) {
      if (outline_loop(arena, block, leaves_results)) return true;
      continue;
    }
    FOR_EACH_INSTRUCTION (call, block)
      if (call->op == OP_CALL && outline_call(arena, call, leaves_results)) return true;
  }
  return false;
}

static bool outline_all(Function *kernel, bool leaves_results) {
  Arena *scratch = arena_open_scratch(kernel->arena);
  int count = 0;
  while (count < MOST_OUTLINED && outline_one(scratch, kernel, leaves_results)) count++;
  arena_close_scratch(scratch);
  return count;
}

void serial_loops_outline(Function *kernel) {
  outline_all(kernel, false);
  pipeline_optimise(kernel);
}

void serial_loops_outline_reductions(Program *program) {
  if (!program->target.is_gpu || !program_is_tuned(program)) return;
  bool changed = false;
  FOR_EACH (entry, program->entry_points)
    if (entry->mode == HYB_MODE_STAGED && !entry->method->owner->assembly->is_library)
      changed |= outline_all(entry->function, true);
  if (!changed) return;
  world_list_reached(program);
  effects_solve(program);
}
