#include "passes/splitting.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "passes/clone.h"
#include "passes/pipeline.h"

/* In instructions, of which a line has about ten. */
enum { LONGEST_WHOLE = 20000, PIECE_SIZE = 3000, MOST_LIVE_VALUES = 64 };

/* Of a block and all that it dominates. */
typedef struct {
  int size;
  int highest; /* the least `enter` among the dominators of their successors */
} Subtree;

/* In Debug IL every `return` jumps to one place, and so would pass every cut by. */
static void give_each_path_its_return(Block *end) {
  const Instruction *first = end->first, *exit = end->last;
  bool returns_phi = first->op == OP_PHI && first->next == exit && exit->operands.count && OPERAND(exit, 0) == first;
  if (exit->op != OP_RETURN || (first != exit && !returns_phi)) return;
  for (int edge = end->predecessors.count - 1; edge > 0; edge--) {
    Instruction *value = returns_phi ? OPERAND(first, edge) : exit->operands.count ? OPERAND(exit, 0) : NULL;
    Builder builder = builder_at_end(block_split_edge(end->predecessors.items[edge], end));
    builder.position = exit->position;
    block_remove_predecessor(end, builder.block);
    build_return(&builder, value);
  }
}

/* Splits blocks where the pieces begin, and lists those beginnings from the last to the first. */
static BlockList find_cuts(Arena *arena, Function *function) {
  for (int i = function->blocks.count - 1; i >= 0; i--) give_each_path_its_return(function->blocks.items[i]);
  function_find_dominators(function);
  BlockList cuts = {0};
  Subtree *subtrees = NEW_ARRAY(arena, Subtree, function->blocks.count);
  FOR_EACH_BLOCK (block, function) subtrees[block_index].highest = block->enter;
  for (int i = function->blocks.count - 1; i >= 0; i--) {
    Block *block = function->blocks.items[i];
    Subtree *own = &subtrees[i];
    FOR_EACH (successor, block->successors)
      if (successor->dominator->enter < own->highest) own->highest = successor->dominator->enter;
    for (Instruction *last = block->last->previous; last; last = last->previous) {
      if (++own->size < PIECE_SIZE || own->highest < block->enter || last->next->op == OP_PHI) continue;
      Block *rest = block_new(function);
      block_move_tail(last->next, rest);
      Builder builder = builder_at_end(block);
      build_jump(&builder, rest);
      LIST_PUSH(arena, cuts, rest);
      own->size = 0;
    }
    if (!block->dominator) continue;
    Subtree *outer = &subtrees[block->dominator->index];
    outer->size += own->size + 1;
    if (own->highest < outer->highest) outer->highest = own->highest;
  }
  return cuts;
}

typedef struct {
  BlockList blocks;
  InstructionList live; /* what it uses of the code ahead */
  Map members;          /* its blocks, and from each live value to its parameter */
} Piece;

static bool is_made_ahead(const Piece *piece, const Instruction *value) {
  return value->block ? !map_get_pair(&piece->members, value->block, NULL)
                      : value->op == OP_PARAMETER || value->op == OP_SLOT;
}

static Piece piece_from(Arena *arena, Block *start) {
  Piece piece = {0};
  map_add_pair(arena, &piece.members, start, NULL);
  LIST_PUSH(arena, piece.blocks, start);
  FOR_EACH (block, piece.blocks) {
    FOR_EACH (successor, block->successors)
      if (map_add_pair(arena, &piece.members, successor, NULL)) LIST_PUSH(arena, piece.blocks, successor);
  }
  FOR_EACH (block, piece.blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) {
      FOR_EACH (operand, instruction->operands)
        if (is_made_ahead(&piece, operand) && map_add_pair(arena, &piece.members, operand, NULL))
          LIST_PUSH(arena, piece.live, operand);
    }
  }
  return piece;
}

static const char *name_of(const Instruction *value) {
  const Instruction *named = value->block ? value->variable : value;
  return named && named->text ? named->text : "value";
}

static Function *move_out(Arena *arena, Function *function, Piece *piece) {
  Function *rest = clone_declaration(function);
  rest->id_limit = function->id_limit;
  FOR_EACH (value, piece->live)
    *map_place_pair(arena, &piece->members, value, NULL) = function_add_parameter(rest, value->type, name_of(value));
  FOR_EACH (block, piece->blocks) {
    block->function = rest;
    LIST_PUSH(function->arena, rest->blocks, block);
    FOR_EACH_INSTRUCTION (instruction, block) {
      FOR_EACH (operand, instruction->operands) {
        if (is_made_ahead(piece, operand))
          OPERAND(instruction, operand_index) = map_get_pair(&piece->members, operand, NULL);
        else if (!operand->block)
          OPERAND(instruction, operand_index) = instruction_copy(rest, operand);
      }
    }
  }
  Builder builder = builder_at_end(rest->blocks.items[0]);
  build_jump(&builder, piece->blocks.items[0]);
  return rest;
}

static Function *cut_off(Arena *arena, Piece *piece) {
  Block *start = piece->blocks.items[0], *ahead = start->predecessors.items[0];
  Function *function = start->function;
  instruction_remove(ahead->last);
  ahead->successors.count = start->predecessors.count = 0;
  Function *rest = move_out(arena, function, piece);
  int kept = 0;
  FOR_EACH_BLOCK (block, function)
    if (block->function == function) function->blocks.items[kept++] = block;
  function->blocks.count = kept;
  return rest;
}

Function *split_off(Arena *arena, Block *start, InstructionList *arguments) {
  Piece piece = piece_from(arena, start);
  *arguments = piece.live;
  return cut_off(arena, &piece);
}

static void cut_at(Arena *arena, Block *start) {
  Piece piece = piece_from(arena, start);
  if (piece.live.count > MOST_LIVE_VALUES) return;
  Builder builder = builder_at_end(start->predecessors.items[0]);
  builder.position = start->first->position;
  Function *rest = cut_off(arena, &piece);
  rest->name = text_format(rest->arena, "%s continued", rest->name);
  rest->is_continuation = true;
  pipeline_optimise(rest);
  build_return(&builder, build_call(&builder, rest, piece.live.items));
}

void split_long_function(Function *function) {
  /* Loops are shared out, and shared memory sized, in the function that has them. */
  if (function->is_library || function_has(function, OP_CAUGHT) || function->program->options.is_debuggable ||
      function->effects & (EFFECT_LOOP | EFFECT_SHARED) || function_size(function) <= LONGEST_WHOLE)
    return;
  function->state = FUNCTION_PREPARING;
  Arena *scratch = arena_open_scratch(function->arena);
  BlockList cuts = find_cuts(scratch, function);
  FOR_EACH (cut, cuts) cut_at(scratch, cut);
  arena_close_scratch(scratch);
  pipeline_optimise(function);
}
