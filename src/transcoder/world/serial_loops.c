#include "world/serial_loops.h"

#include "ir/control.h"
#include "ir/graph.h"
#include "loops/tree.h"
#include "passes/pipeline.h"
#include "passes/splitting.h"
#include "types/layout.h"

enum { MOST_OUTLINED = 32, MOST_CALL_DEPTH = 4, MOST_CAPTURED_BYTES = 512 };
enum { PLAIN_EFFECTS = EFFECT_READS | EFFECT_WRITES | EFFECT_FAULTS | EFFECT_THREAD };

/* What is to be moved: a loop with the blocks where it faults, or one call. */
typedef struct {
  Arena *arena;
  const Block *header;
  const Instruction *call;
  Map seen;
  int effects, captured_bytes;
} Candidate;

static bool holds_block(const Candidate *candidate, const Block *block) {
  if (!candidate->header) return false;
  if (block_is_in_loop(block, candidate->header)) return true;
  return block_faults(block) && block->predecessors.count == 1 &&
         block_is_in_loop(block->predecessors.items[0], candidate->header);
}

static bool holds(const Candidate *candidate, const Instruction *instruction) {
  return instruction == candidate->call || (instruction->block && holds_block(candidate, instruction->block));
}

static bool comes_from_host(Candidate *candidate, const Instruction *value) {
  if (!type_layout(value->type)->has_pointers || !map_add_pair(candidate->arena, &candidate->seen, value, NULL))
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

static bool add_instruction(Candidate *candidate, const Instruction *instruction) {
  candidate->effects |= instruction_effects(instruction);
  FOR_EACH (user, instruction->users)
    if (!holds(candidate, user)) return false;
  FOR_EACH (operand, instruction->operands) {
    if (holds(candidate, operand) || !map_add_pair(candidate->arena, &candidate->seen, operand, candidate)) continue;
    if (!comes_from_host(candidate, operand)) return false;
    if (operand->op != OP_CONSTANT) candidate->captured_bytes += type_layout(operand->type)->size;
  }
  return true;
}

static bool is_worth_moving(const Candidate *candidate) {
  return candidate->effects & EFFECT_WRITES && !(candidate->effects & ~PLAIN_EFFECTS) &&
         candidate->captured_bytes <= MOST_CAPTURED_BYTES;
}

/* What lies between the two edges goes. */
static void outline(Arena *arena, Block *ahead, Block *first, Block *last, Block *behind, const Position *position) {
  Block *start = block_insert_on_edge(ahead, first), *caller = block_insert_on_edge(ahead, start);
  Block *after = block_insert_on_edge(last, behind), *end = block_insert_on_edge(last, after);
  block_remove_terminator(end);
  Builder builder = builder_at_end(end);
  build(&builder, OP_RETURN, NULL, NULL, NULL);
  InstructionList arguments;
  Function *body = split_off(arena, start, &arguments);
  body->name = text_format(body->arena, "%s (loop)", body->name);
  body->result = builder.universe->nothing;
  function_add_parameter(body, builder.universe->int32, "once");
  pipeline_optimise(body);
  builder = builder_at_end(caller);
  builder.position = position;
  Instruction *loop = build_draft(&builder, OP_PARALLEL_FOR, NULL, build_int32(&builder, 0), build_int32(&builder, 1));
  FOR_EACH (argument, arguments) build_add_operand(&builder, loop, argument);
  loop->integer = 1;
  loop->callee = body;
  build_finish(&builder, loop);
  build_jump(&builder, after);
}

static bool outline_loop(Arena *arena, Block *header) {
  Candidate candidate = {.arena = arena, .header = header};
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
  outline(arena, entries.items[0], entries.items[1], exits.items[0], exits.items[1], header->last->position);
  return true;
}

static bool has_loop(Function *function, int depth) {
  function_find_loops(function);
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction->block->loop || (instruction->op == OP_CALL && depth && has_loop(instruction->callee, depth - 1)))
      return true;
  return false;
}

static bool outline_call(Arena *arena, Instruction *call) {
  Candidate candidate = {.arena = arena, .call = call};
  if (!add_instruction(&candidate, call) || !is_worth_moving(&candidate) || !has_loop(call->callee, MOST_CALL_DEPTH))
    return false;
  Block *ahead = call->block;
  Builder builder = builder_before(call);
  Block *own = build_split(&builder);
  build_jump(&builder, own);
  builder = builder_before(call->next);
  Block *behind = build_split(&builder);
  build_jump(&builder, behind);
  outline(arena, ahead, own, own, behind, call->position);
  return true;
}

/* Outer loops come first. A call in a loop that stays would be made too often to be worth a join. */
static bool outline_one(Arena *arena, Function *kernel) {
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
      if (outline_loop(arena, block)) return true;
      continue;
    }
    FOR_EACH_INSTRUCTION (call, block)
      if (call->op == OP_CALL && outline_call(arena, call)) return true;
  }
  return false;
}

void serial_loops_outline(Function *kernel) {
  Arena *scratch = arena_open_scratch(kernel->arena);
  for (int i = 0; i < MOST_OUTLINED && outline_one(scratch, kernel); i++) continue;
  arena_close_scratch(scratch);
  pipeline_optimise(kernel);
}
