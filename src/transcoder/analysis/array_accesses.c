/* The walk goes through the kernel in the order of its code, and into each call that is handed an array. On the way
 * forward it notes what may happen, under the conditions of the dominating branches. At the end of each loop and
 * function it goes backward, and keeps the stores that lie on every path that does not fault. */
#include "analysis/array_accesses.h"

#include "analysis/formulas.h"
#include "ir/graph.h"
#include "types/layout.h"
#include "types/types.h"

#include <string.h>

enum { MOST_LOOP_DEPTH = 48, MOST_BLOCKS = 2000, MOST_STORES = 64 };

typedef struct {
  HybAccessKind kind;
  Symbol address;
  int size, order;
  Conditions conditions;
  const Position *position;
} Reference;

typedef LIST(Reference) References;

typedef struct Stored Stored;
struct Stored {
  Symbol address;
  int size;
  const Stored *earlier;
};

/* What holds at a place, whichever way leads there. */
typedef struct {
  Conditions conditions;
  const Stored *stored;
  const Position *position; /* the latest in the user's code */
} State;

typedef struct {
  Arena *arena;
  Formulas formulas;
  References possible;
  bool *escapes; /* for each parameter */
  int clock, loop_depth;
} AccessWalk;

typedef struct {
  State entry, exit;
  bool can_return;
  References own;     /* the certain stores of its instructions */
  References onward;  /* those from its start to the end of the iteration or the function */
  References of_loop; /* of a header: those of the whole loop, and later also those that follow it */
} BlockFacts;

typedef struct {
  AccessWalk *walk;
  Activation *activation;
  BlockFacts *blocks;
} FunctionVisit;

static References walk_function(AccessWalk *walk, Activation *activation, State *state);

static void add_store(AccessWalk *walk, References *stores, Reference store) {
  if (stores->count < MOST_STORES) LIST_PUSH(walk->arena, *stores, store);
}

static void add_stores(AccessWalk *walk, References *stores, References more, const Conditions *conditions) {
  FOR_EACH (store, more) {
    bool fits = true;
    for (int i = 0; i < conditions->count; i++) fits &= conditions_add(&store.conditions, conditions->items[i]);
    if (fits) add_store(walk, stores, store);
  }
}

/* A store that differs from one iteration to the next is complete only when the loop is. */
static void complete_at(const AccessWalk *walk, References stores, int order) {
  FOR_EACH (store, stores) {
    LoopSet loops = formula_loops(&walk->formulas, store.address.formula);
    for (int i = 0; i < store.conditions.count; i++) loops |= formula_loops(&walk->formulas, store.conditions.items[i]);
    if (loops >> walk->loop_depth & 1) stores.items[store_index].order = order;
  }
}

static bool covers(Symbol outer, int outer_size, Symbol inner, int inner_size) {
  return outer.formula && outer.formula == inner.formula && outer.parameter == inner.parameter &&
         outer.place == inner.place && outer.displacement <= inner.displacement &&
         inner.displacement + inner_size <= outer.displacement + outer_size;
}

/* Wherever the conditions of `inner` hold, `outer` stores those bytes too. */
static bool subsumes(const Reference *outer, const Reference *inner) {
  bool holds = covers(outer->address, outer->size, inner->address, inner->size);
  for (int i = 0; holds && i < outer->conditions.count; i++)
    holds = conditions_have(&inner->conditions, outer->conditions.items[i]);
  return holds;
}

static const Reference *find_subsuming(References stores, const Reference *inner) {
  for (int i = 0; i < stores.count; i++)
    if (subsumes(&stores.items[i], inner)) return &stores.items[i];
  return NULL;
}

static void add_common(AccessWalk *walk, References *common, References first, References second) {
  FOR_EACH (store, first) {
    const Reference *other = find_subsuming(second, &store);
    if (!other || find_subsuming(*common, &store)) continue;
    if (other->order > store.order) store.order = other->order;
    add_store(walk, common, store);
  }
}

static References intersect(AccessWalk *walk, References first, References second) {
  References common = {0};
  add_common(walk, &common, first, second);
  add_common(walk, &common, second, first);
  return common;
}

static void note_access(AccessWalk *walk, State *state, HybAccessKind kind, Symbol address, int size) {
  for (const Stored *stored = state->stored; stored; stored = stored->earlier, walk->formulas.fuel--)
    if (covers(stored->address, stored->size, address, size)) return;
  Conditions conditions = address.formula ? state->conditions : (Conditions){0};
  LIST_PUSH(walk->arena, walk->possible,
            ((Reference){kind, address, size, ++walk->clock, conditions, state->position}));
}

static void note_memory_use(AccessWalk *walk, BlockFacts *facts, const Instruction *access, Symbol address) {
  State *state = &facts->exit;
  Type *pointee = OPERAND(access, 0)->type->element;
  Type *moved = access->op == OP_STORE ? OPERAND(access, 1)->type : access->op == OP_LOAD ? access->type : pointee;
  int size = pointee->kind == TYPE_VOID ? 0 : type_layout(pointee)->size;
  if (!size || type_layout(pointee)->has_pointers || type_layout(moved)->size != size) {
    walk->escapes[address.parameter] = true;
    return;
  }
  if (access->op != OP_STORE) note_access(walk, state, HYB_MAY_READ, address, size);
  if (access->op != OP_LOAD) note_access(walk, state, HYB_MAY_WRITE, address, size);
  if (access->op != OP_STORE || !address.formula) return;
  add_store(walk, &facts->own, (Reference){.kind = HYB_MUST_WRITE, address, size, ++walk->clock});
  Stored *stored = NEW(walk->arena, Stored);
  *stored = (Stored){address, size, state->stored};
  state->stored = stored;
}

static bool leads_to_host(Activation *activation, const Block *user, const Instruction *value) {
  return value->type->kind != TYPE_NULL && value->type->kind != TYPE_MISSING &&
         type_layout(value->type)->has_pointers && symbol_of(activation, user, value).kind != SYMBOL_INTEGER;
}

static bool can_follow(const Function *function) {
  return !function->is_irreducible && !function->is_recursive && function->blocks.count &&
         function->blocks.count <= MOST_BLOCKS;
}

/* Whether the walk sees all that comes of handing this operand to the instruction. */
static bool is_followed(Activation *activation, const Instruction *user, int operand) {
  switch (user->op) {
  case OP_LENGTH:
  case OP_DIMENSION:
  case OP_TYPE_ID:
  case OP_EQUAL:
  case OP_NOT_EQUAL:
  case OP_CHECK_NULL:
  case OP_CHECK_INDEX: return true;
  case OP_CALL:
  case OP_PARALLEL_FOR: return can_follow(user->callee);
  case OP_RETURN:
    return activation->call && leads_to_host(activation->caller, activation->call->block, activation->call);
  case OP_EXTRACT: return !type_layout(user->type)->has_pointers || leads_to_host(activation, user->block, user);
  case OP_CONVERT:
  case OP_FIELD:
  case OP_ELEMENT:
  case OP_ADVANCE: return !operand && leads_to_host(activation, user->block, user);
  default: return false;
  }
}

static void walk_call(AccessWalk *walk, Activation *caller, BlockFacts *facts, const Instruction *call) {
  Activation callee = activation_of_call(caller, call);
  State state = facts->exit;
  if (call->op == OP_CALL) {
    add_stores(walk, &facts->own, walk_function(walk, &callee, &state), &(Conditions){0});
    facts->exit.stored = state.stored;
    return;
  }
  Conditions bounds = {0};
  bool is_counted = activation_count_indices(&callee, ++walk->loop_depth, &bounds);
  for (int i = 0; i < bounds.count; i++) conditions_add(&state.conditions, bounds.items[i]);
  References stores = walk_function(walk, &callee, &state);
  complete_at(walk, stores, ++walk->clock);
  walk->loop_depth--;
  /* In a block kernel, each thread that comes to the loop runs only its share. */
  if (is_counted && walk->formulas.entry->mode != HYB_MODE_BLOCKS) add_stores(walk, &facts->own, stores, &bounds);
}

static void walk_instruction(AccessWalk *walk, Activation *activation, BlockFacts *facts,
                             const Instruction *instruction) {
  bool uses_memory =
      instruction->op == OP_LOAD || instruction->op == OP_STORE || instruction_is_interlocked(instruction);
  bool enters_call = false;
  if (instruction->position) facts->exit.position = instruction->position;
  FOR_EACH (operand, instruction->operands) {
    if (!leads_to_host(activation, instruction->block, operand)) continue;
    Symbol symbol = symbol_of(activation, instruction->block, operand);
    if (uses_memory && !operand_index && symbol.kind == SYMBOL_ADDRESS)
      note_memory_use(walk, facts, instruction, symbol);
    else if (!is_followed(activation, instruction, operand_index))
      walk->escapes[symbol.parameter] = true;
    else
      enters_call |= instruction_is_call(instruction) && !walk->escapes[symbol.parameter];
  }
  if (enters_call) walk_call(walk, activation, facts, instruction);
}

static void walk_block(const FunctionVisit *visit, const Block *block) {
  BlockFacts *facts = &visit->blocks[block->index];
  const Block *above = block->dominator;
  if (above) {
    facts->entry = visit->blocks[above->index].exit;
    /* What was tested in a loop speaks of a counter that has ended. */
    for (const Block *loop = above->loop; loop && !block_is_in_loop(block, loop); loop = loop->outer_loop)
      facts->entry.conditions = visit->blocks[loop->index].entry.conditions;
    int ways_in = 0;
    FOR_EACH (predecessor, block->predecessors) ways_in += !block_dominates(block, predecessor);
    bool is_successor = false;
    FOR_EACH (successor, above->successors) is_successor |= successor == block;
    if (ways_in == 1 && is_successor && (!above->loop || block_is_in_loop(block, above->loop)))
      conditions_add_edge(&facts->entry.conditions, visit->activation, above, block);
  }
  facts->exit = facts->entry;
  FOR_EACH_INSTRUCTION (instruction, block)
    if (visit->walk->formulas.fuel-- > 0) walk_instruction(visit->walk, visit->activation, facts, instruction);
}

static bool is_inside(const Block *block, const Block *header) {
  return !header || block_is_in_loop(block, header);
}

/* The certain stores from `target` to the end of the iteration. Null if that way faults or leaves the loop. */
static const References *stores_from(const FunctionVisit *visit, const Block *target, const Block *header) {
  static const References none = {0};
  const BlockFacts *facts = &visit->blocks[target->index];
  if (!facts->can_return || !is_inside(target, header)) return NULL;
  return target == header ? &none : target->loop == header ? &facts->onward : &facts->of_loop;
}

/* What all the ways on from a block have in common, or from a whole inner loop if that is its header. */
static References stores_after(const FunctionVisit *visit, const Block *from, const Block *header) {
  bool is_loop = from->loop != header, is_first = true;
  References common = {0};
  for (int i = from->index; i < (is_loop ? from->function->blocks.count : from->index + 1); i++) {
    const Block *block = from->function->blocks.items[i];
    if (is_loop && !block_is_in_loop(block, from)) continue;
    FOR_EACH (target, block->successors) {
      const References *stores = is_loop && block_is_in_loop(target, from) ? NULL : stores_from(visit, target, header);
      if (!stores) continue;
      common = is_first ? *stores : intersect(visit->walk, common, *stores);
      is_first = false;
    }
  }
  return common;
}

static void find_onward_stores(const FunctionVisit *visit, const Block *block, const Block *header) {
  BlockFacts *facts = &visit->blocks[block->index];
  References common = stores_after(visit, block, header);
  if (block->loop != header) {
    add_stores(visit->walk, &facts->of_loop, common, &(Conditions){0});
    return;
  }
  add_stores(visit->walk, &facts->onward, facts->own, &(Conditions){0});
  add_stores(visit->walk, &facts->onward, common, &(Conditions){0});
  FOR_EACH (target, block->successors) {
    const References *stores = stores_from(visit, target, header);
    References only_here = {0};
    Conditions conditions = {0};
    for (int i = 0; stores && i < stores->count; i++)
      if (!find_subsuming(common, &stores->items[i])) add_store(visit->walk, &only_here, stores->items[i]);
    if (only_here.count && conditions_add_edge(&conditions, visit->activation, block, target))
      add_stores(visit->walk, &facts->onward, only_here, &conditions);
  }
}

/* The conditions under which an iteration is reached and runs to its end, unless it faults. */
static bool find_running_conditions(const FunctionVisit *visit, const Block *header, int counter, Conditions *running) {
  FOR_EACH_BLOCK (block, header->function) {
    if (!block_is_in_loop(block, header)) continue;
    FOR_EACH (target, block->successors) {
      if (block_is_in_loop(target, header) || !visit->blocks[target->index].can_return) continue;
      Conditions stays = {0};
      if (block->loop != header || block->last->op != OP_BRANCH ||
          !conditions_add_edge(&stays, visit->activation, block, SUCCESSOR(block, !target_index)))
        return false;
      for (int i = 0; i < stays.count; i++)
        if (!conditions_add(running, formula_while(&visit->walk->formulas, stays.items[i], counter))) return false;
    }
  }
  return true;
}

static void walk_loop(const FunctionVisit *visit, const Block *header);

/* Walks one iteration of the loop, or with a null header the whole function. */
static References walk_body(const FunctionVisit *visit, const Block *header) {
  BlockList members = {0}; /* with each inner loop as its header */
  FOR_EACH_BLOCK (block, visit->activation->function)
    if (block->loop == header || (block->loop == block && block->outer_loop == header))
      LIST_PUSH(visit->walk->arena, members, block);
  FOR_EACH (block, members) (block->loop == header ? walk_block : walk_loop)(visit, block);
  for (int i = members.count - 1; i >= 0; i--) find_onward_stores(visit, members.items[i], header);
  return visit->blocks[header ? header->index : 0].onward;
}

static void walk_loop(const FunctionVisit *visit, const Block *header) {
  AccessWalk *walk = visit->walk;
  if (walk->loop_depth >= MOST_LOOP_DEPTH) walk->formulas.fuel = -1;
  if (walk->formulas.fuel < 0) return;
  int counter = activation_count_loop(visit->activation, header, ++walk->loop_depth);
  References stores = walk_body(visit, header);
  Conditions running = {0};
  if (counter && stores.count && find_running_conditions(visit, header, counter, &running))
    add_stores(walk, &visit->blocks[header->index].of_loop, stores, &running);
  complete_at(walk, visit->blocks[header->index].of_loop, ++walk->clock);
  walk->loop_depth--;
}

static void mark_returning(const FunctionVisit *visit, const Block *block) {
  if (visit->blocks[block->index].can_return) return;
  visit->blocks[block->index].can_return = true;
  FOR_EACH (predecessor, block->predecessors) mark_returning(visit, predecessor);
}

/* Returns its certain stores, and leaves in `state` what holds when it returns. */
static References walk_function(AccessWalk *walk, Activation *activation, State *state) {
  const Function *function = activation->function;
  if (walk->loop_depth >= MOST_LOOP_DEPTH) walk->formulas.fuel = -1;
  if (walk->formulas.fuel < 0) return (References){0};
  FunctionVisit visit = {walk, activation, NEW_ARRAY(walk->arena, BlockFacts, function->blocks.count)};
  visit.blocks[0].entry = *state;
  FOR_EACH_BLOCK (block, function)
    if (block->last->op == OP_RETURN) mark_returning(&visit, block);
  References stores = walk_body(&visit, NULL);
  const Instruction *exit = function_only_return(function);
  if (exit) *state = visit.blocks[exit->block->index].exit;
  return stores;
}

/* Its `left` and `right` are not the numbers of other formulas. */
static bool is_leaf(HybFormula formula) {
  int operation = formula.operation;
  return operation == HYB_FORMULA_CONSTANT || operation == HYB_FORMULA_ARGUMENT || operation == HYB_FORMULA_COUNT ||
         operation == HYB_FORMULA_FIELD || operation == HYB_FORMULA_THREAD;
}

/* Gives the formula, and those that it needs, a place in the entry point's list. */
static int keep_formula(const Formulas *formulas, EntryPoint *entry, int *places, int number) {
  if (!number || places[number]) return places[number];
  Formula found = formulas->all.items[number];
  if (!is_leaf(found.formula)) {
    found.formula.left = keep_formula(formulas, entry, places, found.formula.left);
    found.formula.right = keep_formula(formulas, entry, places, found.formula.right);
    /* A counter among the operands has brought its test, which this may be a part of. */
    if (places[number]) return places[number];
  }
  places[number] = entry->formulas.count;
  LIST_PUSH(entry->function->arena, entry->formulas, found.formula);
  keep_formula(formulas, entry, places, found.test);
  return places[number];
}

static void keep_access(const Formulas *formulas, EntryPoint *entry, int *places, const Reference *found) {
  Symbol address = found->address;
  HybArrayAccess access = {found->kind,
                           address.parameter,
                           address.place,
                           keep_formula(formulas, entry, places, address.formula),
                           address.displacement,
                           found->size,
                           .condition_count = found->conditions.count};
  for (int i = 0; i < access.condition_count; i++)
    access.conditions[i] = (int16_t)keep_formula(formulas, entry, places, found->conditions.items[i]);
  /* Of two that are alike, the first is also the earlier. */
  FOR_EACH (other, entry->array_accesses) {
    access.order = other.access.order;
    if (!memcmp(&access, &other.access, sizeof access)) return;
  }
  access.order = found->order;
  LIST_PUSH(entry->function->arena, entry->array_accesses, ((ArrayAccess){access, found->position}));
}

static bool has_room(const EntryPoint *entry) {
  return entry->formulas.count <= HYB_MOST_FORMULAS && entry->array_accesses.count <= HYB_MOST_ACCESSES;
}

/* Lists all of a parameter's accesses, or none if there is no room for them. */
static void keep_parameter(const AccessWalk *walk, EntryPoint *entry, int *places, int parameter) {
  int formula_count = entry->formulas.count, access_count = entry->array_accesses.count;
  FOR_EACH (found, walk->possible)
    if (found.address.parameter == parameter && has_room(entry)) keep_access(&walk->formulas, entry, places, &found);
  if (has_room(entry)) {
    entry->access[parameter] |= HYB_ACCESS_LISTED;
    return;
  }
  entry->formulas.count = formula_count;
  entry->array_accesses.count = access_count;
  for (int i = 0; i < walk->formulas.all.count; i++)
    if (places[i] >= formula_count) places[i] = 0;
}

void array_accesses_list(Arena *scratch, EntryPoint *entry, const MemoryUse *use) {
  const Function *kernel = entry->function;
  AccessWalk walk = {.arena = scratch,
                     .formulas = formulas_start(scratch, entry, use),
                     .escapes = NEW_ARRAY(scratch, bool, kernel->parameters.count + 1)};
  if (!can_follow(kernel)) return;
  References certain = walk_function(&walk, &(Activation){.formulas = &walk.formulas, .function = kernel},
                                     &(State){.position = kernel->position});
  if (walk.formulas.fuel < 0) return;
  complete_at(&walk, certain, INT32_MAX);
  FOR_EACH (store, certain) LIST_PUSH(scratch, walk.possible, store);
  int *places = NEW_ARRAY(scratch, int, walk.formulas.all.count);
  LIST_PUSH(kernel->arena, entry->formulas, (HybFormula){0});
  /* There is most to save on those that are written. */
  for (int written = HYB_ACCESS_WRITTEN; written >= 0; written -= HYB_ACCESS_WRITTEN)
    FOR_EACH (parameter, kernel->parameters) {
      TypeKind kind = parameter->type->kind;
      if ((entry->access[parameter_index] & HYB_ACCESS_WRITTEN) == written && !walk.escapes[parameter_index] &&
          (kind == TYPE_ARRAY || (kind == TYPE_STRUCT && type_layout(parameter->type)->has_pointers)))
        keep_parameter(&walk, entry, places, parameter_index);
    }
}
