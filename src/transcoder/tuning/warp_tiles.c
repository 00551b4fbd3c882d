#include "tuning/warp_tiles.h"

#include "tuning/checks.h"
#include "tuning/remarks.h"
#include "tuning/shared_loops.h"
#include "types/layout.h"

#include <hybridizer/bins_size.h>

enum { MOST_SIZE = 200, SHORT_SIZE = 40, SHORT_UNROLLING = 8, LONG_UNROLLING = 2 };

/* It follows from the counter and from what is the same all through the nest. */
static bool is_uniform(Nest *nest, const Loop *loop, Instruction *value) {
  if (value == loop->trips.counter || nest_is_invariant(nest, value)) return true;
  if (!loop_defines(loop, value) || !(batch_recomputes(value) || instruction_is_intrinsic(value, INTRINSIC_ALIGNED)))
    return false;
  FOR_EACH (operand, value->operands)
    if (!is_uniform(nest, loop, operand)) return false;
  return true;
}

static bool suits_tiles(Nest *nest, const Loop *loop) {
  int64_t trips = loop_constant_trips(loop);
  if (!loop_is_canonical(loop) || loop->children.count || loop_size(loop) > MOST_SIZE ||
      (trips >= 0 && trips < 2 * WARP_LANES) || loop->header->last->flags & FLAG_UNROLLED ||
      !nest_is_invariant(nest, loop->trips.first) || !nest_is_invariant(nest, loop->trips.limit))
    return false;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block)
      if (instruction_may_fault(instruction) || instruction_effects(instruction) & ~(EFFECT_READS | EFFECT_WRITES))
        return false;
  }
  return true;
}

/* A load behind a condition, such as i != j, has to be safe without it. */
static bool can_always_load(Guard *guard, const Loop *loop, const MemoryAccess *load) {
  if (loop_always_runs(loop, load->instruction->block)) return true;
  prover_start(&guard->prover);
  return access_is_in_bounds(&guard->prover, load, facts_at(&guard->prover, loop_body(loop))) && guard_implies(guard);
}

/* Empty unless the tile can hold all that the loop reads as it goes. */
static InstructionList loads_to_share(Guard *guard, const Loop *loop) {
  Nest *nest = guard->nest;
  MemoryAccesses accesses = accesses_of(nest);
  InstructionList loads = {0}, none = {0};
  bool writes = false, are_unwritten = true;
  int bytes = 0;
  FOR_EACH (access, accesses.all) {
    Instruction *load = access.instruction;
    if (!loop_defines(loop, load)) continue;
    writes |= access.writes;
    if (access.writes || (load->op == OP_LOAD && loop_is_invariant(loop, OPERAND(load, 0)))) continue;
    if (load->op != OP_LOAD || !access.has_invariant_base || !is_uniform(nest, loop, OPERAND(load, 0)) ||
        !can_always_load(guard, loop, &access))
      return none;
    are_unwritten &= (load->flags & (FLAG_READ_ONLY | FLAG_UNWRITTEN)) != 0;
    bytes += type_layout(load->type)->size;
    LIST_PUSH(nest->arena, loads, load);
  }
  return accesses.is_ordered || (writes && !are_unwritten) || bytes > HYB_WARP_TILE_ROW_BYTES ? none : loads;
}

static void move_to_start(const Loop *loop, Instruction *value, Instruction *start) {
  if (!loop_defines(loop, value) || loop_always_runs(loop, value->block)) return;
  FOR_EACH (operand, value->operands) move_to_start(loop, operand, start);
  value->flags &= ~FLAG_NO_OVERFLOW;
  instruction_remove(value);
  instruction_insert(value, start->block, start);
}

static bool takes_only_first_block(const Loop *loop, const Instruction *value) {
  if (!loop_defines(loop, value) || value->block == loop->header || value->block == loop_body(loop)) return true;
  FOR_EACH (operand, value->operands)
    if (!takes_only_first_block(loop, operand)) return false;
  return !loop_always_runs(loop, value->block);
}

static bool fetch_all(Batch *batch, InstructionList loads) {
  FOR_EACH (instruction, batch->instructions) batch_delay(batch, instruction, BATCH_CARRY);
  FOR_EACH (load, loads)
    if (!batch_fetch(batch, load)) return false;
  return true;
}

static void write_tiles(Batch *batch) {
  const Loop *loop = batch->loop;
  Builder builder = batch_detach(batch);
  Type *uint32 = builder.universe->elements[ELEMENT_U4];
  Instruction *slot = batch_slot(batch, loop->trips.counter), *lanes = build_int32(&builder, WARP_LANES);
  Block *header = block_new(builder.function);
  Block *rest =
      build_if(&builder, build_intrinsic(&builder, INTRINSIC_HAS_WARP_TILE, builder.universe->boolean, OPERANDS(NULL)));
  build_end(&builder, header);
  Instruction *first = build_load(&builder, slot);
  Instruction *room = build_convert(&builder, build(&builder, OP_SUBTRACT, first->type, batch->limit, first), uint32);
  Block *body = block_new(builder.function);
  build_branch(&builder,
               build(&builder, OP_AND, builder.universe->boolean, build_exact(&builder, OP_LESS, first, batch->limit),
                     build_exact(&builder, OP_GREATER_EQUAL, room, build_constant(&builder, uint32, WARP_LANES))),
               body, rest);
  header_set_unrolling(header, 1);
  builder.block = body;
  batch_begin(batch, WARP_LANES);
  batch->is_in_warp_tile = true;
  Instruction *lane = build_intrinsic(&builder, INTRINSIC_TEAM_LANE, lanes->type, OPERANDS(lanes));
  build_intrinsic(&builder, INTRINSIC_TEAM_SYNC, NULL, OPERANDS(lanes));
  batch_write_stage(batch, &builder, BATCH_FETCH, build_exact(&builder, OP_ADD, first, lane), lane);
  build_intrinsic(&builder, INTRINSIC_TEAM_SYNC, NULL, OPERANDS(lanes));
  OpenLoop each = build_for(&builder, "ahead", build_int32(&builder, 0), lanes);
  header_set_unrolling(each.header, loop_size(loop) <= SHORT_SIZE ? SHORT_UNROLLING : LONG_UNROLLING);
  batch_write_stage(batch, &builder, BATCH_CARRY, build_exact(&builder, OP_ADD, first, each.index), each.index);
  build_end_for(&builder, &each);
  build_store(&builder, slot, build_exact(&builder, OP_ADD, first, lanes));
  build_jump(&builder, header);
  builder.block = rest;
  batch_attach(batch, &builder);
  header_set_unrolling(loop->header, 1);
  remark_tuned(batch->nest, builder.position, "each warp reads this loop's elements through a tile in shared memory");
}

static bool tile_loop(Guard *guard, const Loop *loop) {
  InstructionList loads = suits_tiles(guard->nest, loop) ? loads_to_share(guard, loop) : (InstructionList){0};
  FOR_EACH (load, loads)
    if (!loop_always_runs(loop, load->block) && !takes_only_first_block(loop, load)) return false;
  FOR_EACH (load, loads) move_to_start(loop, load, loop_body(loop)->last);
  Batch batch;
  if (!loads.count || !batch_open(&batch, guard->nest, loop->header) || !fetch_all(&batch, loads)) return false;
  write_tiles(&batch);
  nest_refresh(guard->nest);
  return true;
}

bool warp_tiles_form(Guard *guard) {
  Nest *nest = guard->nest;
  bool changed = false;
  /* A block kernel's shared memory is the user's. */
  if (nest->entry->mode == HYB_MODE_BLOCKS) return false;
  prover_start(&guard->prover);
  Range iterations = range_of_iterations(&guard->prover);
  if (iterations.is_known && linear_highest(iterations.high) < WARP_LANES) return false;
  LoopList loops = nest->tree.loops;
  FOR_EACH (found, loops) {
    changed |= tile_loop(guard, loop_of_block(&nest->tree, found->header));
    guard->prover.facts = (Map){0};
  }
  return changed;
}
