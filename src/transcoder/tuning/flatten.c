#include "tuning/flatten.h"

#include "ir/control.h"
#include "ir/graph.h"
#include "passes/clone.h"
#include "passes/passes.h"
#include "types/layout.h"
#include "types/types.h"

enum { MOST_SIZE = 1500, MOST_ROUNDS = 12, INDEX_HELPER_SIZE = 30, LOOP_HELPER_SIZE = 100, MOST_KEY_OPERANDS = 3 };

static bool can_share(const Nest *nest, Instruction *value) {
  if (value->flags & FLAG_UNWRITTEN) return true;
  if (type_is_float(value->type) || value->operands.count > MOST_KEY_OPERANDS) return false;
  return (opcode_is(value->op, CLASS_COMPUTATION | CLASS_ADDRESS | CLASS_PART | CLASS_OBJECT) &&
          value->op != OP_MAKE_DELEGATE) ||
         value->op == OP_THREAD_VALUE || nest_is_unchanging_load(nest, value);
}

static bool is_plain_load(const Instruction *value) {
  return value->op == OP_LOAD && instruction_effects(value) == EFFECT_READS && !(value->flags & FLAG_VOLATILE) &&
         type_is_scalar(value->type);
}

/* Blocks are visited down the dominator tree, so only the last equal value can dominate. `since` is the latest join or
 * instruction after which a load may give another value. */
static bool share_values(const Nest *nest, Block *block, const void *since, Arena *arena, Map *values) {
  bool changed = false;
  if (block->predecessors.count != 1) since = block;
  FOR_EACH_INSTRUCTION (value, block) {
    instruction_resolve_operands(value);
    if (instruction_effects(value) & ~(EFFECT_READS | EFFECT_FAULTS | EFFECT_THREAD)) since = value;
    bool is_lasting = can_share(nest, value);
    if (!is_lasting && !is_plain_load(value)) continue;
    uint64_t key[4 + 2 * MOST_KEY_OPERANDS] = {
        value->op, (uintptr_t)value->type, (uintptr_t)(is_lasting ? value->field : since), (uint64_t)value->integer};
    FOR_EACH (operand, value->operands) {
      const void *identity = operand->op == OP_CONSTANT ? (void *)operand->type
                             : operand->op == OP_STATIC ? (void *)operand->field
                                                        : (void *)operand;
      key[4 + 2 * operand_index] = (uintptr_t)identity;
      key[5 + 2 * operand_index] = operand->op == OP_CONSTANT ? (uint64_t)operand->integer : 0;
    }
    Instruction **last = (Instruction **)map_place(arena, values, key, sizeof key);
    bool is_repeated = *last && block_dominates((*last)->block, block);
    if (is_repeated) instruction_replace(value, *last);
    if (!is_repeated) *last = value;
    changed |= is_repeated;
  }
  FOR_EACH (child, block->dominated) changed |= share_values(nest, child, since, arena, values);
  return changed;
}

static bool tidy_once(Nest *nest) {
  Function *function = nest->function;
  function_order_blocks(function);
  if (promote_slots(function) || simplify_graph(function) || fold_instructions(function) ||
      remove_dead_code(function) || dissolve_objects(function) || forward_struct_slots(function))
    return true;
  nest_refresh(nest);
  Arena *scratch = arena_open_scratch(function->arena);
  bool changed = share_values(nest, function->blocks.items[0], NULL, scratch, &(Map){0});
  arena_close_scratch(scratch);
  return changed;
}

/* After an `if`, several ways may lead into a loop. */
static void merge_entries(const Loop *loop) {
  Block *header = loop->header, *entry = block_new(header->function);
  Builder builder = builder_at_end(entry);
  BlockList ways = {0};
  InstructionList starts = {0};
  FOR_EACH (way, header->predecessors)
    if (!loop_has_block(loop, way)) LIST_PUSH(builder.function->arena, ways, way);
  for (Instruction *phi = header->first; phi->op == OP_PHI; phi = phi->next) {
    Instruction *start = build_draft(&builder, OP_PHI, phi->type, NULL, NULL);
    bool varies = false;
    FOR_EACH (way, ways) {
      build_add_operand(&builder, start, OPERAND(phi, block_predecessor_index(header, way)));
      varies |= !instructions_are_same(LIST_LAST(start->operands), OPERAND(start, 0));
    }
    if (varies) instruction_insert(start, entry, NULL);
    LIST_PUSH(builder.function->arena, starts, varies ? start : OPERAND(start, 0));
  }
  FOR_EACH (way, ways) {
    block_remove_predecessor(header, way);
    FOR_EACH (successor, way->successors)
      if (successor == header) SUCCESSOR(way, successor_index) = entry;
    LIST_PUSH(builder.function->body_arena, entry->predecessors, way);
  }
  build_jump(&builder, header);
  Instruction *phi = header->first;
  FOR_EACH (start, starts) {
    build_add_operand(&builder, phi, start);
    phi = phi->next;
  }
}

void flatten_tidy(Nest *nest) {
  while (tidy_once(nest)) continue;
  bool has_merged = false;
  FOR_EACH (loop, nest->tree.loops) {
    if (!loop->entering) merge_entries(loop);
    has_merged |= !loop->entering;
  }
  if (has_merged) nest_refresh(nest);
}

/* Arithmetic stays a function, unless it may be that of an index, or has a loop whose counter could be tamed. */
static bool hides_something(const Function *callee) {
  FOR_EACH_IN_FUNCTION (instruction, callee)
    if (instruction->op == OP_STACK_ALLOCATE) return false;
  if (callee->effects) return true;
  FOR_EACH_BLOCK (block, callee)
    if (block->loop) return function_size(callee) <= LOOP_HELPER_SIZE;
  return !type_is_float(callee->result) && function_size(callee) <= INDEX_HELPER_SIZE;
}

static void name_arguments(Instruction *call) {
  Builder builder = builder_before(call);
  FOR_EACH (parameter, call->callee->parameters) {
    Instruction *argument = OPERAND(call, parameter_index);
    if (argument->block && !argument->variable && type_is_scalar(argument->type) && !call->callee->is_library)
      argument->variable = build_slot(&builder, argument->type, parameter->text);
  }
}

/* A parallel loop inside another runs on one thread, so it is analysed like any loop. */
static bool expand_inner_loops(Function *function) {
  InstructionList loops = {0};
  FOR_EACH_IN_FUNCTION (loop, function)
    if (loop->op == OP_PARALLEL_FOR && !(loop->flags & FLAG_DISTRIBUTED)) LIST_PUSH(function->arena, loops, loop);
  FOR_EACH (loop, loops) expand_parallel_loop(loop);
  return loops.count > 0;
}

static bool inline_round(Function *function) {
  if (expand_inner_loops(function)) return true;
  InstructionList calls = {0};
  int size = function_size(function);
  FOR_EACH_IN_FUNCTION (call, function) {
    if (call->op != OP_CALL || !call->callee->is_reached || !hides_something(call->callee)) continue;
    int added = function_size(call->callee);
    if (size + added > MOST_SIZE) continue;
    size += added;
    name_arguments(call);
    LIST_PUSH(function->arena, calls, call);
  }
  for (int i = calls.count - 1; i >= 0; i--) inline_call(calls.items[i]);
  return calls.count > 0;
}

static bool leads_to_object(const Instruction *value) {
  Type *type = value->type;
  if (type->kind == TYPE_ARRAY || (type_is_address(type) && type->element->kind != TYPE_VOID)) type = type->element;
  return value->op != OP_STRING && type_layout(type)->has_references;
}

static const char *find_obstacle(const Function *function) {
  if (function->is_irreducible) return "it jumps into a loop";
  FOR_EACH_IN_FUNCTION (instruction, function) {
    /* Folding found a target that the closed world knows only behind its dispatcher. */
    if ((instruction_is_call(instruction) && !instruction->callee->is_reached) || instruction->op == OP_UNSUPPORTED)
      return "it makes a call that cannot be followed";
    if (instruction->op != OP_NATIVE || !instruction->subject) continue;
    FOR_EACH (operand, instruction->operands)
      if (leads_to_object(operand)) return "it hands an object to a header";
  }
  return NULL;
}

const char *flatten_nest(Nest *nest) {
  Instruction *call = nest->call;
  const Function *callee = call->callee;
  /* A callee that is inlined no longer gives back what it allocates, and the iteration might not either. */
  if (callee->effects & EFFECT_HEAP && call->op == OP_CALL) return "it allocates";
  if (call->flags & FLAG_ESCAPES) return "what it allocates escapes";
  if (callee->effects & EFFECT_OUTPUT) return "it prints";
  if (callee->effects & EFFECT_RECURSION) return "it recurses";
  if (function_size(callee) > MOST_SIZE) return "it is too long";
  Function *copy = nest->function = clone_declaration(callee);
  FOR_EACH (parameter, callee->parameters) {
    int operand = instruction_first_argument(call) + parameter_index;
    *map_place_pair(nest->arena, &nest->arguments, clone_parameter(copy, parameter), NULL) =
        operand < call->operands.count ? OPERAND(call, operand) : NULL;
  }
  Builder builder = builder_at_end(copy->blocks.items[0]);
  build_jump(&builder, clone_body(callee, copy, copy->parameters.items).items[0]);
  flatten_tidy(nest);
  for (int round = 0; round < MOST_ROUNDS && inline_round(copy); round++) flatten_tidy(nest);
  return find_obstacle(copy);
}

void flatten_fork(Nest *nest, const Nest *original) {
  Function *copy = nest->function = clone_declaration(original->function);
  nest->call = instruction_copy(nest->entry->function, original->call);
  InstructionList bounds = nest->call->operands, indices = {0}, arguments = {0};
  bounds.count = instruction_first_argument(nest->call);
  Builder builder = builder_at_end(copy->blocks.items[0]);
  FOR_EACH (parameter, original->function->parameters) {
    Instruction *argument = nest_resolve(original, parameter), *own = clone_parameter(copy, parameter);
    if (argument == parameter) LIST_PUSH(nest->arena, indices, own);
    if (argument != parameter) *map_place_pair(nest->arena, &nest->arguments, own, NULL) = argument;
    LIST_PUSH(nest->arena, arguments, argument->op == OP_CONSTANT ? instruction_copy(copy, argument) : own);
  }
  build_jump(&builder, clone_body(original->function, copy, arguments.items).items[0]);
  nest_set_axes(nest, bounds, indices);
  flatten_tidy(nest);
}
