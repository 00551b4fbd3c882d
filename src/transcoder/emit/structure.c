/* structure.c: rebuilds if, while and switch from the control-flow graph, along its dominator tree.
 * A block with one way in is written at that jump. Any other follows the statement of its dominator, or the outermost
 * loop that it leaves. A jump to it is then nothing, `break` or `continue` where that leads there, and else a goto, so
 * the result is right for every graph. */
#include "emit/writer.h"

#include "ir/graph.h"

#include <assert.h>
#include <string.h>

/* Clang refuses more than 256 open braces. */
enum { MOST_NESTING = 100 };

typedef struct {
  bool is_placed; /* in one of these lists */
  BlockList after, after_loop;
} Placement;

typedef struct {
  Block *follow; /* where falling off the end leads */
  Block *break_target, *continue_target;
  Statement *loop;
  int nesting; /* of arms that end by falling to `follow` */
} Exits;

static void write_tree(Writer *writer, Sequence *sequence, Block *block, Exits exits);

static Placement *placement(const Block *block) {
  return block->scratch;
}

static bool is_merge(const Block *block) {
  int count = 0;
  FOR_EACH (predecessor, block->predecessors) count += !block_dominates(block, predecessor);
  return count > 1;
}

static Block *outermost_loop_left(const Block *block) {
  Block *left = NULL;
  for (Block *loop = block->dominator->loop; loop && !block_is_in_loop(block, loop); loop = loop->outer_loop)
    left = loop;
  return left;
}

/* From the worst. */
typedef enum { EXIT_FAULTS, EXIT_RETURNS, EXIT_GOES_ON, EXIT_FROM_HEADER } ExitRank;

/* The exit that reads best as the code after the loop: not a fault, and from the loop's own test if it has one. */
static ExitRank exit_rank(const Block *exit, const Block *header) {
  if (exit->last->op == OP_THROW || exit->last->op == OP_UNREACHABLE) return EXIT_FAULTS;
  if (exit->dominator == header) return EXIT_FROM_HEADER;
  return exit->successors.count ? EXIT_GOES_ON : EXIT_RETURNS;
}

static void place_blocks(Arena *arena, Function *function) {
  FOR_EACH_BLOCK (block, function) block->scratch = NEW(arena, Placement);
  Block **best_exits = NEW_ARRAY(arena, Block *, function->blocks.count);
  FOR_EACH_BLOCK (block, function) {
    if (!block->dominator) continue;
    Block *left = outermost_loop_left(block);
    placement(block)->is_placed = is_merge(block);
    if (is_merge(block)) {
      LIST_PUSH(arena, *(left ? &placement(left)->after_loop : &placement(block->dominator)->after), block);
    } else if (left && left == block->dominator->loop) {
      Block **best = &best_exits[left->index];
      if (!*best || exit_rank(block, left) >= exit_rank(*best, left)) *best = block;
    }
  }
  FOR_EACH_BLOCK (header, function) {
    Block *best = best_exits[header->index];
    if (!best || placement(header)->after_loop.count) continue;
    placement(best)->is_placed = true;
    LIST_PUSH(arena, placement(header)->after_loop, best);
  }
}

static void append(Writer *writer, Sequence *sequence, Statement *statement) {
  if (sequence->statements.count == sequence->statements.capacity) sequence->room_in_front = 0;
  LIST_PUSH(writer->arena, sequence->statements, statement);
}

/* The rest may be nearly all of a long method, once for each of its guards, so the shorter part is the one to move. */
static void append_all(Writer *writer, Sequence *sequence, Sequence rest) {
  int count = sequence->statements.count, length = rest.statements.count;
  if (length <= count) {
    FOR_EACH (statement, rest.statements) append(writer, sequence, statement);
    return;
  }
  if (rest.room_in_front < count) {
    /* Room for as many again on either side. */
    Statement **middle = NEW_ARRAY(writer->arena, Statement *, 3 * length) + length;
    rest.statements.items = memcpy(middle, rest.statements.items, sizeof(Statement *) * (size_t)length);
    rest.statements.capacity = 2 * length;
    rest.room_in_front = length;
  }
  rest.statements.items -= count;
  rest.statements.count += count;
  rest.statements.capacity += count;
  rest.room_in_front -= count;
  FOR_EACH (statement, sequence->statements) rest.statements.items[statement_index] = statement;
  *sequence = rest;
}

/* It takes over the variables that have been used since the last one. */
static Statement *add_statement(Writer *writer, Sequence *sequence, StatementKind kind, const char *text,
                                const Position *position) {
  Statement *statement = NEW(writer->arena, Statement);
  *statement = (Statement){.kind = kind, .text = text, .position = position, .uses = writer->uses};
  writer->uses = (VariableList){0};
  if (sequence) append(writer, sequence, statement);
  return statement;
}

static Statement *add_assignment(Writer *writer, Sequence *sequence, Variable *target, Expression value,
                                 const Position *position) {
  Statement *statement = add_statement(writer, sequence, STATEMENT_ASSIGN, NULL, position);
  statement->target = target;
  statement->value = value;
  return statement;
}

bool statement_uses(const Statement *statement, const Variable *wanted) {
  FOR_EACH (variable, statement->uses)
    if (variable == wanted) return true;
  return false;
}

static bool is_read_by_others(const Sequence *pending, const Statement *copy) {
  FOR_EACH (other, pending->statements)
    if (other != copy && statement_uses(other, copy->target)) return true;
  return false;
}

/* Takes the counter's copy out of the pending ones, if it needs none of the old values that they replace. */
static Statement *take_last_copy(Sequence *pending, const Variable *counter) {
  int found = -1;
  FOR_EACH (copy, pending->statements)
    if (copy->target == counter) found = copy_index;
  if (found < 0) return NULL;
  Statement *last = pending->statements.items[found];
  FOR_EACH (copy, pending->statements)
    if (copy != last && statement_uses(last, copy->target)) return NULL;
  LIST_REMOVE(pending->statements, found);
  return last;
}

/* The variable that the block's test starts with. */
static const Variable *counter_of(const Writer *writer, const Block *block) {
  const Instruction *value = block->last;
  while (value->op != OP_PHI && value->block == block && value->operands.count) value = OPERAND(value, 0);
  return value->op == OP_PHI ? writer->values[value->id].variable : NULL;
}

/* Phis take their values all at once, so each is assigned only when no other still needs its old value. */
static void write_copies(Writer *writer, Sequence *sequence, const Block *from, const Block *to) {
  Sequence pending = {0}, delayed = {0};
  int edge = block_predecessor_index(to, from);
  for (Instruction *phi = to->first; phi->op == OP_PHI; phi = phi->next) {
    Instruction *value = OPERAND(phi, edge);
    Variable *target = writer->values[phi->id].variable;
    if (!target || target == writer->values[value->id].variable) continue;
    add_assignment(writer, &pending, target, expression_of_assigned(writer, value),
                   value->block == from && value->position ? value->position : from->last->position);
  }
  /* A counter goes last, where it can join the head of a `for`. */
  Statement *last = take_last_copy(&pending, counter_of(writer, to));
  while (pending.statements.count) {
    /* Phis stand in the reverse order of their variables. */
    int chosen = pending.statements.count - 1;
    while (chosen >= 0 && is_read_by_others(&pending, pending.statements.items[chosen])) chosen--;
    Statement *copy = pending.statements.items[chosen < 0 ? 0 : chosen];
    /* The rest form cycles, as in a swap. A temporary breaks one. */
    if (chosen < 0) {
      Variable *temporary =
          values_new_variable(writer, copy->target->type, text_format(writer->arena, "next %s", copy->target->name));
      LIST_PUSH(writer->arena, writer->uses, temporary);
      add_assignment(writer, &delayed, copy->target, (Expression){.text = temporary->name}, copy->position);
      copy->target = temporary;
    }
    append(writer, sequence, copy);
    LIST_REMOVE(pending.statements, chosen < 0 ? 0 : chosen);
  }
  FOR_EACH (copy, delayed.statements) append(writer, sequence, copy);
  if (last) append(writer, sequence, last);
}

static void write_jump(Writer *writer, Sequence *sequence, const Block *from, Block *to, Exits exits) {
  write_copies(writer, sequence, from, to);
  const Position *position = from->last->position;
  if (!placement(to)->is_placed && to->index > from->index) {
    write_tree(writer, sequence, to, exits);
  } else if (to == exits.follow) {
    return;
  } else if (to == exits.break_target) {
    add_statement(writer, sequence, STATEMENT_BREAK, "break", position);
  } else if (to == exits.continue_target) {
    exits.loop->has_continue = true;
    add_statement(writer, sequence, STATEMENT_EXIT, "continue", position);
  } else if (to->first->op == OP_RETURN && !to->first->operands.count) {
    add_statement(writer, sequence, STATEMENT_EXIT, "return", position);
  } else {
    const char **label = &writer->labels[to->index];
    if (!*label)
      *label = names_local(&writer->unit->names, &writer->scope, to->index > from->index ? "ahead" : "again");
    add_statement(writer, sequence, STATEMENT_EXIT, text_format(writer->arena, "goto %s", *label), position)->block =
        to;
  }
}

static bool never_falls_through(const Sequence *sequence) {
  return sequence->statements.count && (LIST_LAST(sequence->statements)->kind == STATEMENT_EXIT ||
                                        LIST_LAST(sequence->statements)->kind == STATEMENT_BREAK);
}

static void swap_arms(Statement *choice) {
  Statement old = *choice;
  choice->body = old.otherwise;
  choice->otherwise = old.body;
  choice->text = old.opposite;
  choice->opposite = old.text;
}

static void write_branch(Writer *writer, Sequence *sequence, Block *block, Exits exits) {
  Instruction *condition = OPERAND(block->last, 0);
  const char *opposite = expression_of_opposite(writer, condition);
  Statement *choice = add_statement(writer, sequence, STATEMENT_IF,
                                    expression_of_condition(writer, condition, LEVEL_ANY), block->last->position);
  choice->opposite = opposite;
  /* With nothing to fall to, each arm ends in a jump, and so a long chain goes on flat. */
  if (exits.nesting >= MOST_NESTING) exits.follow = NULL;
  Exits first = exits;
  first.nesting += SUCCESSOR(block, 1) == exits.follow;
  write_jump(writer, &choice->body, block, SUCCESSOR(block, 0), first);
  exits.nesting += !never_falls_through(&choice->body);
  write_jump(writer, &choice->otherwise, block, SUCCESSOR(block, 1), exits);
  /* An arm that leaves, or the shorter of two, becomes a guard, and the other goes on without nesting. */
  bool leaves = never_falls_through(&choice->body), other_leaves = never_falls_through(&choice->otherwise);
  if (other_leaves && (!leaves || choice->otherwise.statements.count < choice->body.statements.count))
    swap_arms(choice);
  if (!leaves && !other_leaves && !choice->body.statements.count) swap_arms(choice);
  if (!leaves && !other_leaves) return;
  append_all(writer, sequence, choice->otherwise);
  choice->otherwise = (Sequence){0};
}

static void write_switch(Writer *writer, Sequence *sequence, Block *block, Exits exits) {
  const Instruction *last = block->last;
  Statement *choice = add_statement(writer, sequence, STATEMENT_SWITCH,
                                    expression_of_use(writer, OPERAND(last, 0)).text, last->position);
  Text *labels = NEW_ARRAY(writer->arena, Text, block->successors.count);
  for (int i = 0; i < block->successors.count; i++) labels[i].arena = writer->arena;
  for (int value = 0; value < last->integer; value++)
    if (last->cases[value]) text_print(&labels[last->cases[value]], "case %d: ", value);
  text_add(&labels[0], "default: ");
  exits.break_target = exits.follow;
  for (int i = 1; i <= block->successors.count; i++) {
    int arm = i % block->successors.count;
    Statement *entry = add_statement(writer, &choice->body, STATEMENT_CASE, text_string(&labels[arm]), NULL);
    write_jump(writer, &entry->body, block, SUCCESSOR(block, arm), exits);
    if (!never_falls_through(&entry->body)) add_statement(writer, &entry->body, STATEMENT_BREAK, "break", NULL);
  }
}

static void write_statement(Writer *writer, Sequence *sequence, Instruction *instruction) {
  const Value *value = &writer->values[instruction->id];
  if (instruction->op == OP_PHI || value->is_inlined) return;
  if (value->variable)
    add_assignment(writer, sequence, value->variable, expression_of_assigned_definition(writer, instruction),
                   instruction->position);
  /* The rest can go, and must: as a statement, C++ would read `int64_t(x);` as the declaration of another x. */
  else if (instruction_effects(instruction) & EFFECTS_OBSERVABLE)
    add_statement(writer, sequence, STATEMENT_PLAIN, expression_of_definition(writer, instruction).text,
                  instruction->position);
}

static bool always_faults(const Instruction *instruction) {
  return instruction->op == OP_CHECK && instruction_is_zero(OPERAND(instruction, 0));
}

static void write_instructions(Writer *writer, Sequence *sequence, Block *block, Exits exits) {
  Instruction *last = block->last;
  /* Such a check is written as a call of hyb::fault, which does not return, and so it ends the block. */
  if (last->op == OP_UNREACHABLE && last->previous && always_faults(last->previous)) last = last->previous;
  for (Instruction *instruction = block->first; instruction != last; instruction = instruction->next)
    write_statement(writer, sequence, instruction);
  if (last->op == OP_JUMP)
    write_jump(writer, sequence, block, SUCCESSOR(block, 0), exits);
  else if (last->op == OP_BRANCH)
    write_branch(writer, sequence, block, exits);
  else if (last->op == OP_SWITCH)
    write_switch(writer, sequence, block, exits);
  else
    add_statement(writer, sequence, STATEMENT_EXIT, expression_of_definition(writer, last).text, last->position);
}

static Exits leading_to(Exits exits, BlockList blocks, int index) {
  if (index < blocks.count) exits.follow = blocks.items[index];
  return exits;
}

static void write_followers(Writer *writer, Sequence *sequence, BlockList blocks, Exits exits) {
  FOR_EACH (block, blocks) write_tree(writer, sequence, block, leading_to(exits, blocks, block_index + 1));
}

static void write_block(Writer *writer, Sequence *sequence, Block *block, Exits exits) {
  write_instructions(writer, sequence, block, leading_to(exits, placement(block)->after, 0));
  write_followers(writer, sequence, placement(block)->after, exits);
}

/* A loop that starts by testing whether to leave has that test as its condition. */
static void find_condition(Statement *loop) {
  const Statement *test = loop->body.statements.count ? loop->body.statements.items[0] : NULL;
  if (!test || test->kind != STATEMENT_IF || test->body.statements.count != 1 ||
      test->body.statements.items[0]->kind != STATEMENT_BREAK)
    return;
  loop->text = test->opposite;
  loop->uses = test->uses;
  loop->position = test->position;
  LIST_REMOVE(loop->body.statements, 0);
}

static void write_tree(Writer *writer, Sequence *sequence, Block *block, Exits exits) {
  if (is_merge(block) || block->loop == block || placement(block)->is_placed)
    add_statement(writer, sequence, STATEMENT_LABEL, NULL, NULL)->block = block;
  if (block->loop != block) {
    write_block(writer, sequence, block, exits);
    return;
  }
  BlockList after = placement(block)->after_loop;
  Statement *loop = add_statement(writer, sequence, STATEMENT_LOOP, "true", block->last->position);
  loop->is_unrolled = block->last->flags & FLAG_UNROLLED;
  assert(!loop->is_unrolled || block->last->op != OP_SWITCH); /* whose `integer` is taken */
  loop->unroll_count = (int)block->last->integer;
  write_block(writer, &loop->body, block,
              (Exits){block, leading_to(exits, after, 0).follow, block, loop, exits.nesting});
  find_condition(loop);
  write_followers(writer, sequence, after, exits);
}

Sequence structure_function(Writer *writer) {
  Function *function = writer->function;
  place_blocks(writer->arena, function);
  writer->labels = NEW_ARRAY(writer->arena, const char *, function->blocks.count);
  Sequence sequence = {0};
  write_tree(writer, &sequence, function->blocks.items[0], (Exits){0});
  return sequence;
}
