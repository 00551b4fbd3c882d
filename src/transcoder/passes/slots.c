/* slots.c: SSA construction. Accepts a slot that is only loaded and stored, where a load may be of one field.
 *
 *   store s, 0;  if (c) store s, 1;  use(load s)   ->   use(phi(0, 1))
 *
 * A slot may need a phi in the iterated dominance frontier of its stores (Cytron et al.), and gets one there if a load
 * asks for it. Phis that turn out to be trivial are left to fold_instructions.
 * Limits: a slot stays in memory if its address goes anywhere else, or if one of its fields is stored, unless it is
 * a temporary struct of floating-point numbers. */
#include "passes/passes.h"

#include "analysis/usage.h"
#include "ir/builder.h"
#include "ir/fold_values.h"
#include "ir/graph.h"
#include "passes/watches.h"
#include "types/layout.h"
#include "types/types.h"

/* The `scratch` of a block. All but the frontier is about one slot at a time. */
typedef struct {
  BlockList frontier;
  const Instruction *slot;
  Instruction *at_start, *at_end;
  bool needs_phi;
} SlotDefinitions;

typedef struct {
  Arena *arena;
  Instruction *slot;
  BlockList defining; /* the blocks that store to it or may need a phi */
} Promotion;

enum { MOST_SEARCHED = 32 };

/* A slot that a pass has made may stand for a variable of the C#. */
static const Instruction *variable_of(const Instruction *slot) {
  if (slot->variable) return slot->variable;
  return slot->text ? slot : NULL;
}

/* The first element of an inline array stands for all of them, so its address has to stay. */
static bool only_reads_part(const Instruction *address) {
  if (address->op != OP_FIELD || type_layout(address->field->owner)->repeat) return false;
  FOR_EACH (user, address->users)
    if (user->op == OP_LOAD ? user->flags & FLAG_VOLATILE : !only_reads_part(user)) return false;
  return true;
}

/* As a constructor leaves it. A variable of the C# keeps its assignments. */
static bool is_field_of_temporary(const Instruction *address) {
  if (address->op != OP_FIELD || variable_of(OPERAND(address, 0)) || !struct_is_numbers(address->field->owner))
    return false;
  FOR_EACH (user, address->users)
    if ((user->op != OP_LOAD && (user->op != OP_STORE || OPERAND(user, 1) == address)) || user->flags) return false;
  return true;
}

static void widen_store(Builder *builder, Instruction *store) {
  const Instruction *address = OPERAND(store, 0);
  Instruction *whole = build_load(builder, OPERAND(address, 0));
  build_store(builder, OPERAND(address, 0), build_with_field(builder, whole, address->field, OPERAND(store, 1)));
  instruction_remove(store);
}

static Instruction *load_part(Builder *builder, Instruction *address) {
  if (address->op != OP_FIELD) return build_load(builder, address);
  Instruction *part =
      build_draft(builder, OP_EXTRACT, address->field->type, load_part(builder, OPERAND(address, 0)), NULL);
  part->field = address->field;
  return build_finish(builder, part);
}

/* Accesses of a field become those of the whole struct, which can then be promoted. */
static void widen_accesses(Instruction *address) {
  FOR_EACH (user, address->users) {
    Builder builder = builder_before(user);
    if (user->op == OP_LOAD)
      instruction_replace(user, load_part(&builder, address));
    else if (user->op == OP_STORE)
      widen_store(&builder, user);
    else
      widen_accesses(user);
  }
  instruction_remove(address);
}

static bool is_promotable(const Instruction *slot) {
  FOR_EACH (user, slot->users) {
    bool is_access = only_reads_part(user) || is_field_of_temporary(user) || user->op == OP_LOAD ||
                     (user->op == OP_STORE && OPERAND(user, 1) != slot);
    if (!is_access || user->flags & FLAG_VOLATILE) return false;
  }
  return true;
}

static void find_frontiers(Arena *arena, Function *function) {
  FOR_EACH_BLOCK (block, function) block->scratch = NEW(arena, SlotDefinitions);
  FOR_EACH_BLOCK (join, function) {
    FOR_EACH (predecessor, join->predecessors) {
      for (const Block *block = predecessor; block != join->dominator; block = block->dominator) {
        BlockList *frontier = &((SlotDefinitions *)block->scratch)->frontier;
        if (frontier->count && LIST_LAST(*frontier) == join) break;
        LIST_PUSH(arena, *frontier, join);
      }
    }
  }
}

static SlotDefinitions *definitions_in(const Block *block, const Instruction *slot) {
  SlotDefinitions *definitions = block->scratch;
  if (definitions->slot != slot) *definitions = (SlotDefinitions){.frontier = definitions->frontier, .slot = slot};
  return definitions;
}

static void add_defining(Promotion *promotion, Block *block) {
  LIST_PUSH(promotion->arena, promotion->defining, block);
  BlockList frontier = definitions_in(block, promotion->slot)->frontier;
  FOR_EACH (join, frontier) {
    SlotDefinitions *definitions = definitions_in(join, promotion->slot);
    if (definitions->needs_phi) continue;
    definitions->needs_phi = true;
    add_defining(promotion, join);
  }
}

/* A dominator at whose end the slot is as the block finds it. Thousands of slots cannot each pass every one. */
static Block *source_of(const Promotion *promotion, const Block *block) {
  if (promotion->defining.count > MOST_SEARCHED) return block->dominator;
  Block *nearest = block->function->blocks.items[0];
  FOR_EACH (other, promotion->defining)
    if (block_dominates(other, block->dominator) && other->enter > nearest->enter) nearest = other;
  return nearest;
}

static Instruction *value_at_end(const Promotion *promotion, Block *block);

static Instruction *value_at_start(const Promotion *promotion, Block *block) {
  Instruction *slot = promotion->slot;
  SlotDefinitions *definitions = definitions_in(block, slot);
  if (definitions->at_start) return definitions->at_start;
  if (block->dominator && !definitions->needs_phi)
    return definitions->at_start = value_at_end(promotion, source_of(promotion, block));
  Builder builder = builder_before(block->first);
  if (!block->dominator) return definitions->at_start = build_constant(&builder, slot->type->element, 0);
  Instruction *phi = definitions->at_start = build(&builder, OP_PHI, slot->type->element, NULL, NULL);
  phi->variable = variable_of(slot);
  FOR_EACH (predecessor, block->predecessors) build_add_operand(&builder, phi, value_at_end(promotion, predecessor));
  return phi;
}

static Instruction *value_at_end(const Promotion *promotion, Block *block) {
  Instruction *value = definitions_in(block, promotion->slot)->at_end;
  return value ? value : value_at_start(promotion, block);
}

/* Most arguments and temporaries are stored once, before all their loads, and need no walk over the graph. */
static Instruction *only_value(const Instruction *slot) {
  Instruction *store = slot->users.items[0];
  if (store->op != OP_STORE) return NULL;
  FOR_EACH (user, slot->users)
    if (user != store && (user->op == OP_STORE || !block_dominates(store->block, user->block))) return NULL;
  return OPERAND(store, 1);
}

static void name_value(Instruction *value, const Instruction *slot) {
  value = instruction_resolve(value);
  /* Tests of a bool see through its conversion from a truth value. */
  if (value->op == OP_CONVERT && type_is_bool_byte(value->type) && OPERAND(value, 0)->type->kind == TYPE_BOOL)
    value = instruction_resolve(OPERAND(value, 0));
  if (!value->variable && !instruction_is_floating(value)) value->variable = variable_of(slot);
}

/* The users are in the order of the blocks and their instructions. */
static void promote(Arena *arena, Instruction *slot) {
  Promotion promotion = {.arena = arena, .slot = slot};
  Instruction *only = only_value(slot);
  InstructionList exposed = {0};
  FOR_EACH (user, slot->users) {
    SlotDefinitions *definitions = definitions_in(user->block, slot);
    if (user->op == OP_STORE) {
      watches_mark(user);
      name_value(OPERAND(user, 1), slot);
      if (!only && !definitions->at_end) add_defining(&promotion, user->block);
      definitions->at_end = OPERAND(user, 1);
    } else if (only || definitions->at_end) {
      instruction_replace(user, instruction_resolve(only ? only : definitions->at_end));
    } else {
      LIST_PUSH(arena, exposed, user);
    }
  }
  FOR_EACH (load, exposed) instruction_replace(load, instruction_resolve(value_at_start(&promotion, load->block)));
  FOR_EACH (user, slot->users) instruction_remove(user);
}

static void remove_stores(Instruction *address) {
  FOR_EACH (user, address->users) {
    remove_stores(user);
    instruction_remove(user);
  }
}

static bool has_slots(const Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction_resolve_operands(instruction);
    FOR_EACH (operand, instruction->operands)
      if (operand->op == OP_SLOT) return true;
  }
  return false;
}

bool promote_slots(Function *function) {
  if (!has_slots(function)) return false;
  function_find_dominators(function);
  function_find_users(function);
  InstructionList slots = {0};
  FOR_EACH_IN_FUNCTION (instruction, function) {
    FOR_EACH (operand, instruction->operands) {
      if (operand->op != OP_SLOT || operand->users.items[0] != instruction ||
          (slots.count && LIST_LAST(slots) == operand))
        continue;
      if (is_promotable(operand) || (usage_of(operand) & ~USAGE_STEPS) == USAGE_WRITTEN)
        LIST_PUSH(function->body_arena, slots, operand);
    }
  }
  bool has_widened = false;
  FOR_EACH (slot, slots) {
    if (!is_promotable(slot)) continue;
    FOR_EACH (user, slot->users) {
      if (user->op == OP_FIELD) widen_accesses(user);
      has_widened |= user->op == OP_FIELD;
    }
  }
  if (has_widened || !slots.count) return has_widened;
  Arena *scratch = arena_open_scratch(function->arena);
  find_frontiers(scratch, function);
  FOR_EACH (slot, slots) {
    if (is_promotable(slot))
      promote(scratch, slot);
    else
      remove_stores(slot);
  }
  arena_close_scratch(scratch);
  return true;
}
