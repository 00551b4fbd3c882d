/* values.c: leaves SSA form, in two steps.
 *
 * Inlining: a value that is used once, with nothing in between that could change it, becomes part of an expression.
 * Coalescing: the versions of one C# variable share a C++ variable, but for those that interfere with another.
 *
 *   x1 = load a[i]
 *   x2 = multiply x1, 2        becomes        sum += a[i] * 2;
 *   sum2 = add sum1, x2
 *
 * Values of different C# variables are never coalesced: the C++ compiler does that. structure.c writes the copies that
 * the remaining phis need. */
#include "emit/writer.h"

#include "types/types.h"

#include <string.h>

/* A chain of && reads as a list, so its links count for less than other operators. */
enum { MOST_EXPRESSION_DEPTH = 48, OPERATOR_DEPTH = 4, LINK_DEPTH = 1 };
/* Groups times blocks. In a method past this, the later variables get a name for each version. */
enum { MOST_TRACKED = 1 << 18 };

static Value *value_of(const Writer *writer, const Instruction *instruction) {
  return &writer->values[instruction->id];
}

/* Costs nothing to compute again, and reads better than a temporary. */
static bool is_rematerialisable(const Instruction *value) {
  if (value->op == OP_CONVERT)
    return !type_is_scalar(value->type) || type_same_storage(value->type, OPERAND(value, 0)->type) ||
           (value->type->kind == TYPE_INT64 && OPERAND(value, 0)->type->kind == TYPE_INT32);
  return value->op == OP_FIELD || value->op == OP_ELEMENT || value->op == OP_EXTRACT || value->op == OP_LENGTH ||
         value->op == OP_DIMENSION || value->op == OP_THREAD_VALUE;
}

/* The one place in the value's own block where it is needed, or null. */
static Instruction *only_use_site(const Writer *writer, const Instruction *value) {
  if (value->users.count != 1) return NULL;
  Instruction *user = value->users.items[0];
  if (user->op != OP_PHI) {
    Instruction *place = user->block == value->block ? value_of(writer, user)->evaluated_at : NULL;
    return place && place->block == value->block ? place : NULL;
  }
  int edge = block_predecessor_index(user->block, value->block);
  return edge >= 0 && OPERAND(user, edge) == value ? value->block->last : NULL;
}

/* C++ leaves the order of operands open, so an effect may only be the whole value of the next statement. */
static bool can_inline_effect(const Writer *writer, const Instruction *value, const Instruction *place) {
  const Instruction *user = value->users.items[0];
  bool is_whole = user == place && (user->op == OP_RETURN || user->op == OP_BRANCH ||
                                    (user->op == OP_STORE && OPERAND(user, 1) == value));
  return is_whole && !instruction_is_allocation(value) &&
         value_of(writer, place)->effects_before == value_of(writer, value)->effects_before + 1;
}

static void decide_inlining(Writer *writer, Instruction *instruction) {
  Value *value = value_of(writer, instruction);
  value->evaluated_at = instruction;
  if (instruction->op == OP_PHI || !instruction->users.count) return;
  value->is_inlined = instruction->op == OP_CLOSURE || instruction_has(instruction, PROPERTY_VIEW | PROPERTY_INLINED);
  if (value->is_inlined) {
    value->evaluated_at = NULL;
    return;
  }
  Instruction *place = only_use_site(writer, instruction), *user = instruction->users.items[0];
  if (value_is_named(instruction) && !(place && user->op == OP_PHI && user->variable == instruction->variable)) return;
  int effects = instruction_effects(instruction), depth = 0;
  FOR_EACH (other, instruction->users) {
    bool is_link = other->op == OP_AND && other->type->kind == TYPE_BOOL;
    int below = value_of(writer, other)->depth + (is_link ? LINK_DEPTH : OPERATOR_DEPTH);
    if (below > depth) depth = below;
  }
  if (depth > MOST_EXPRESSION_DEPTH || (!place && !is_rematerialisable(instruction))) return;
  if (effects & EFFECTS_OBSERVABLE) {
    value->is_inlined = place && can_inline_effect(writer, instruction, place);
    return;
  }
  if (effects & EFFECT_READS && (!place || value_of(writer, place)->writes_before != value->writes_before)) return;
  value->is_inlined = true;
  value->evaluated_at = place;
  value->depth = depth;
}

static void choose_inlined(Writer *writer) {
  Function *function = writer->function;
  FOR_EACH_BLOCK (block, function) {
    int writes = 0, effects = 0;
    FOR_EACH_INSTRUCTION (instruction, block) {
      *value_of(writer, instruction) = (Value){.writes_before = writes, .effects_before = effects};
      int own = instruction_effects(instruction);
      writes += (own & (EFFECT_WRITES | EFFECT_ORDERED)) != 0;
      effects += (own & (EFFECTS_OBSERVABLE | EFFECT_READS)) != 0;
    }
  }
  for (int i = function->blocks.count - 1; i >= 0; i--)
    for (Instruction *instruction = function->blocks.items[i]->last; instruction; instruction = instruction->previous)
      decide_inlining(writer, instruction);
}

/* A forward data-flow analysis: which version each shared variable holds. A group is the versions that share one. */
typedef struct {
  Writer *writer;
  int *group; /* by instruction id: from 1, or 0 for a value that shares nothing */
  int group_count;
  Instruction ***at_end; /* by block and group; null where paths disagree */
  bool evicts;           /* the fixed point is reached, so uses can be checked */
} Coalescing;

static void check_use(Coalescing *coalescing, Instruction **held, Instruction *used) {
  int *group = &coalescing->group[used->id];
  if (*group && held[*group] != used) *group = 0;
  if (!value_of(coalescing->writer, used)->is_inlined) return;
  FOR_EACH (operand, used->operands) check_use(coalescing, held, operand);
}

static void enter_block(const Coalescing *coalescing, const Block *block, Instruction **held) {
  size_t size = sizeof(Instruction *) * (size_t)(coalescing->group_count + 1);
  bool is_first = true;
  memset(held, 0, size);
  FOR_EACH (predecessor, block->predecessors) {
    Instruction **brought = coalescing->at_end[predecessor->index];
    if (!brought) continue;
    if (is_first) memcpy(held, brought, size);
    for (int group = 1; !is_first && group <= coalescing->group_count; group++)
      if (held[group] != brought[group]) held[group] = NULL;
    is_first = false;
  }
  if (block->index) return;
  FOR_EACH (parameter, block->function->parameters) held[coalescing->group[parameter->id]] = parameter;
}

static void transfer_block(Coalescing *coalescing, const Block *block, Instruction **held) {
  enter_block(coalescing, block, held);
  FOR_EACH_INSTRUCTION (instruction, block) {
    if (value_of(coalescing->writer, instruction)->is_inlined) continue;
    for (int i = 0; coalescing->evicts && instruction->op != OP_PHI && i < instruction->operands.count; i++)
      check_use(coalescing, held, OPERAND(instruction, i));
    held[coalescing->group[instruction->id]] = instruction;
  }
  held[0] = NULL;
  for (int i = 0; coalescing->evicts && i < block->successors.count; i++) {
    int edge = block_predecessor_index(SUCCESSOR(block, i), block);
    for (Instruction *phi = SUCCESSOR(block, i)->first; phi->op == OP_PHI; phi = phi->next)
      check_use(coalescing, held, OPERAND(phi, edge));
  }
}

/* A version that is needed after another has replaced it leaves its group. That never harms the rest. */
static void evict_interfering(Coalescing *coalescing) {
  Function *function = coalescing->writer->function;
  size_t size = sizeof(Instruction *) * (size_t)(coalescing->group_count + 1);
  Instruction **held = arena_allocate(coalescing->writer->arena, size);
  coalescing->at_end = NEW_ARRAY(coalescing->writer->arena, Instruction **, function->blocks.count);
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_BLOCK (block, function) {
      transfer_block(coalescing, block, held);
      Instruction ***end = &coalescing->at_end[block->index];
      changed |= !*end || memcmp(*end, held, size) != 0;
      *end = memcpy(*end ? *end : arena_allocate(coalescing->writer->arena, size), held, size);
    }
  }
  coalescing->evicts = true;
  FOR_EACH_BLOCK (block, function) transfer_block(coalescing, block, held);
}

static void join_group(Coalescing *coalescing, Map *firsts, Instruction *value) {
  if (!value_is_named(value)) return;
  /* Of a bool, some versions may be bytes and others truth values. */
  const Type *truth = value->type->kind == TYPE_BOOL ? value->type : NULL;
  Instruction **first = (Instruction **)map_place_pair(coalescing->writer->arena, firsts, value->variable, truth);
  bool has_room = (int64_t)coalescing->group_count * coalescing->writer->function->blocks.count < MOST_TRACKED;
  if (*first && !coalescing->group[(*first)->id] && has_room)
    coalescing->group[(*first)->id] = ++coalescing->group_count;
  if (*first) coalescing->group[value->id] = coalescing->group[(*first)->id];
  if (!*first) *first = value;
}

static bool needs_variable(const Writer *writer, const Instruction *instruction) {
  return instruction->users.count && !value_of(writer, instruction)->is_inlined;
}

Variable *values_new_variable(Writer *writer, Type *type, const char *name) {
  Variable *variable = NEW(writer->arena, Variable);
  *variable = (Variable){.name = names_local(&writer->unit->names, &writer->scope, name), .type = type};
  LIST_PUSH(writer->arena, writer->variables, variable);
  return variable;
}

static void assign_variable(Writer *writer, const Coalescing *coalescing, Variable **shared, const Instruction *value) {
  int group = coalescing->group[value->id];
  if (!group || !shared[group])
    shared[group] = values_new_variable(writer, value->type, value_name(writer->arena, value));
  value_of(writer, value)->variable = shared[group];
  shared[group]->is_declared |= value->op == OP_PARAMETER;
}

void values_place(Writer *writer) {
  Function *function = writer->function;
  writer->values = NEW_ARRAY(writer->arena, Value, function->id_limit);
  choose_inlined(writer);
  Coalescing coalescing = {.writer = writer, .group = NEW_ARRAY(writer->arena, int, function->id_limit)};
  Map firsts = {0};
  FOR_EACH (parameter, function->parameters) join_group(&coalescing, &firsts, parameter);
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (needs_variable(writer, instruction)) join_group(&coalescing, &firsts, instruction);
  if (coalescing.group_count) evict_interfering(&coalescing);
  Variable **shared = NEW_ARRAY(writer->arena, Variable *, coalescing.group_count + 1);
  FOR_EACH (parameter, function->parameters) assign_variable(writer, &coalescing, shared, parameter);
  /* The variables of the C# choose their names first. */
  for (int is_named = 1; is_named >= 0; is_named--) {
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (needs_variable(writer, instruction) && value_is_named(instruction) == is_named)
        assign_variable(writer, &coalescing, shared, instruction);
  }
}
