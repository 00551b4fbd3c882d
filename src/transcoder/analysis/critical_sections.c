#include "analysis/critical_sections.h"

#include "analysis/effects.h"
#include "ir/graph.h"
#include "ir/likeness.h"
#include "types/layout.h"
#include "types/types.h"

enum { PLAIN_EFFECTS = EFFECT_THREAD | EFFECT_FAULTS };

static void collect(Arena *arena, CriticalSection *section) {
  InstructionList starts = {0};
  Map seen = {0};
  LIST_PUSH(arena, starts, section->enter->next);
  FOR_EACH (start, starts) {
    const Block *block = start->block;
    Instruction *next = start;
    for (; next && !instruction_is_intrinsic(next, INTRINSIC_EXIT_LOCK); next = next->next) {
      section->is_closed &= next != section->enter && next->op != OP_RETURN;
      LIST_PUSH(arena, section->body, next);
    }
    if (next) {
      section->is_closed &=
          OPERAND(next, 0) == OPERAND(section->enter, 0) && instruction_dominates(section->enter, next);
      LIST_PUSH(arena, section->exits, next);
      continue;
    }
    FOR_EACH (successor, block->successors)
      if (map_add_pair(arena, &seen, successor, NULL)) LIST_PUSH(arena, starts, successor->first);
  }
}

/* No store lies between them, and no other way leads to the second. */
static bool directly_precedes(const Instruction *first, const Instruction *second) {
  for (const Instruction *earlier = second; earlier != first;) {
    const BlockList ways = earlier->block->predecessors;
    if (!earlier->previous && ways.count != 1) return false;
    earlier = earlier->previous ? earlier->previous : ways.items[0]->last;
    if (instruction_effects(earlier) & EFFECT_WRITES) return false;
  }
  return true;
}

static bool are_neighbours(const void *context, const Instruction *first, const Instruction *second) {
  (void)context;
  return directly_precedes(first, second) || directly_precedes(second, first);
}

static bool are_alike(Instruction *first, Instruction *second) {
  return instructions_are_alike(first, second, are_neighbours, NULL);
}

static bool reads_target(const Update *update, Instruction *value) {
  return value->op == OP_LOAD && directly_precedes(value, update->store) &&
         are_alike(OPERAND(value, 0), OPERAND(update->store, 0));
}

/* Takes the operand that is the old value for the load, and the other for the term. */
static bool split_operands(Update *update, const Instruction *operation) {
  int side = reads_target(update, OPERAND(operation, 1));
  update->load = OPERAND(operation, side);
  update->term = OPERAND(operation, !side);
  return reads_target(update, update->load) && update->load->type == OPERAND(update->store, 1)->type;
}

/* The term replaces the old value if the test has this result. For floats that must be true, which a NaN rules out. */
static bool match_comparison(Update *update, const Instruction *test, bool result, Instruction *replacement) {
  if (!instruction_is_ordering(test) || test->users.count != 1 || !split_operands(update, test)) return false;
  Opcode op = OPERAND(test, 0) == update->term ? test->op : opcode_mirrored(test->op);
  if (type_is_float(update->term->type) && (!result || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL)) return false;
  update->operation = (op == OP_LESS || op == OP_LESS_EQUAL) == result ? ATOMIC_MINIMUM : ATOMIC_MAXIMUM;
  update->test = (Instruction *)test;
  return are_alike(update->term, replacement);
}

static bool repeats_check(Instruction *check, const Block *earlier) {
  FOR_EACH_INSTRUCTION (other, earlier)
    if (opcode_is(other->op, CLASS_OPERAND_CHECK) && are_alike(other, check)) return true;
  return false;
}

static bool does_nothing_else(const Instruction *store, const Block *head) {
  FOR_EACH_INSTRUCTION (other, store->block)
    if (other != store && other->op != OP_LOAD && instruction_effects(other) && !repeats_check(other, head))
      return false;
  return store->block->last->op == OP_JUMP;
}

static bool match_guarded_store(Update *update) {
  Block *block = update->store->block, *head = block->predecessors.items[0];
  if (block->predecessors.count != 1 || head->last->op != OP_BRANCH || !does_nothing_else(update->store, head))
    return false;
  bool result = SUCCESSOR(head, 0) == block;
  Block *join = SUCCESSOR(block, 0);
  return SUCCESSOR(head, result) == join && block_edges_agree(join, head, block) &&
         match_comparison(update, OPERAND(head->last, 0), result, OPERAND(update->store, 1)) &&
         update->load->users.count == 1;
}

static bool match_selection(Update *update, Instruction *select) {
  bool result = reads_target(update, OPERAND(select, 2));
  return match_comparison(update, OPERAND(select, 0), result, OPERAND(select, 2 - result)) &&
         OPERAND(select, 1 + result) == update->load && update->load->users.count == 2;
}

static AtomicOperator operator_of(const Instruction *value) {
  if (instruction_is_intrinsic(value, INTRINSIC_MINIMUM)) return ATOMIC_MINIMUM;
  if (instruction_is_intrinsic(value, INTRINSIC_MAXIMUM)) return ATOMIC_MAXIMUM;
  if (value->op == OP_ADD || value->op == OP_SUBTRACT) return ATOMIC_ADD;
  return value->op == OP_AND ? ATOMIC_AND : value->op == OP_OR ? ATOMIC_OR : ATOMIC_NONE;
}

static bool match_update(Update *update) {
  Instruction *value = OPERAND(update->store, 1);
  if ((!type_is_integer(value->type) && !type_is_float(value->type)) || type_scalar_size(value->type) < 4 ||
      update->store->flags & (FLAG_VOLATILE | FLAG_UNALIGNED))
    return false;
  if (value->users.count == 1 && value->op == OP_SELECT && match_selection(update, value)) return true;
  *update = (Update){.store = update->store, .operation = operator_of(value), .subtracts = value->op == OP_SUBTRACT};
  if (update->operation && value->users.count == 1 && split_operands(update, value))
    return update->load->users.count == 1 && (!update->subtracts || OPERAND(value, 0) == update->load);
  update->subtracts = false;
  return match_guarded_store(update);
}

static bool find_updates(Arena *arena, CriticalSection *section) {
  Map folded = {0};
  FOR_EACH (instruction, section->body) {
    if (instruction->block->last->op == OP_THROW && !(instruction_effects(instruction) & EFFECT_WRITES)) continue;
    if (instruction_is_private_access(instruction) || instruction->flags & FLAG_ON_STACK) continue;
    if (instruction->op == OP_STORE) {
      Update update = {.store = instruction};
      if (!match_update(&update) || !instruction_dominates(section->enter, update.load)) return false;
      map_add_pair(arena, &folded, update.load, NULL);
      LIST_PUSH(arena, section->updates, update);
    } else if (instruction_effects(instruction) & ~(PLAIN_EFFECTS | (instruction->op == OP_LOAD ? EFFECT_READS : 0))) {
      return false;
    }
  }
  FOR_EACH (load, section->body)
    if (load->op == OP_LOAD && !instruction_is_private_access(load) && !map_get_pair(&folded, load, NULL))
      LIST_PUSH(arena, section->loads, load);
  return true;
}

/* The way from here is straight, and does nothing before it leaves the lock. */
static bool only_leaves(const Block *block) {
  FOR_EACH_INSTRUCTION (instruction, block) {
    if (instruction_is_intrinsic(instruction, INTRINSIC_EXIT_LOCK)) return true;
    if (instruction_effects(instruction)) return false;
  }
  return block->last->op == OP_JUMP && SUCCESSOR(block, 0)->index > block->index && only_leaves(SUCCESSOR(block, 0));
}

/* A guess at which side of the comparison is the best so far. */
static bool may_be_assigned(const CriticalSection *section, const Instruction *load) {
  if (load->op != OP_LOAD || load->users.count != 1 || !instruction_dominates(section->enter, load)) return false;
  const Instruction *place = OPERAND(load, 0);
  FOR_EACH (store, section->stores) {
    const Instruction *target = OPERAND(store, 0);
    if (target->op == place->op && target->field == place->field &&
        (place->op != OP_ELEMENT || instructions_are_same(OPERAND(target, 1), OPERAND(place, 1))))
      return true;
  }
  return false;
}

static void find_search(CriticalSection *section) {
  Instruction *branch = section->enter->next;
  while (!instruction_is_terminator(branch) &&
         (branch->op == OP_LOAD || !(instruction_effects(branch) & ~PLAIN_EFFECTS)))
    branch = branch->next;
  Instruction *test = branch->op == OP_BRANCH ? OPERAND(branch, 0) : NULL;
  if (!test || !instruction_is_ordering(test) || !type_is_scalar(OPERAND(test, 0)->type)) return;
  int side = may_be_assigned(section, OPERAND(test, 1));
  section->acts_if = only_leaves(SUCCESSOR(branch->block, 1));
  if (may_be_assigned(section, OPERAND(test, side)) && only_leaves(SUCCESSOR(branch->block, section->acts_if)) &&
      OPERAND(test, 0)->type == OPERAND(test, 1)->type)
    section->search = (Update){.load = OPERAND(test, side), .term = OPERAND(test, !side), .test = test};
}

static void find_stores(Arena *arena, CriticalSection *section) {
  FOR_EACH (instruction, section->body) {
    if (!(instruction_effects(instruction) & EFFECT_WRITES) || instruction_is_private_access(instruction)) continue;
    if (instruction->op == OP_STORE) LIST_PUSH(arena, section->stores, instruction);
    section->has_hidden_stores |= instruction->op != OP_STORE;
  }
}

CriticalSection critical_section_at(Arena *arena, Instruction *enter) {
  CriticalSection section = {.enter = enter, .is_closed = true};
  collect(arena, &section);
  section.only_updates = section.is_closed && find_updates(arena, &section);
  find_stores(arena, &section);
  if (section.is_closed) find_search(&section);
  return section;
}
