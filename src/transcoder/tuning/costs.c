#include "tuning/costs.h"

#include "types/layout.h"

#include <stdlib.h>

enum { SLOW_COST = 20, USUAL_TRIPS = 64, MOST_COST = 1 << 30, SECTOR_BYTES = 32, WARP_THREADS = 32 };

/* The functions that take a mask on the CPU are those of the mathematical library. */
static bool is_slow(const Instruction *instruction) {
  if (instruction->op != OP_NATIVE) return opcode_is(instruction->op, CLASS_DIVISION);
  if (instruction_atomic_operator(instruction) || instruction_is_intrinsic(instruction, INTRINSIC_FMA)) return false;
  return instruction_effects(instruction) || instruction_has(instruction, PROPERTY_MASKED | PROPERTY_FOREIGN) ||
         instruction_is_intrinsic(instruction, INTRINSIC_SQRT) ||
         instruction_is_intrinsic(instruction, INTRINSIC_CBRT) ||
         instruction_is_intrinsic(instruction, INTRINSIC_LOG10);
}

int instruction_cost(const Instruction *instruction) {
  if (instruction_is_call(instruction)) return 1 + function_cost(instruction->callee);
  if (instruction->op == OP_FIELD || instruction->op == OP_CONVERT || instruction->op == OP_JUMP) return 0;
  return is_slow(instruction) ? SLOW_COST : 1;
}

int function_cost(const Function *function) {
  int cost = 0;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction->block->loop || cost >= LOOP_COST) return LOOP_COST;
    cost += instruction_cost(instruction);
  }
  return cost;
}

int64_t loop_weigh(const Loop *loop, int64_t cost) {
  int64_t trips = loop_constant_trips(loop);
  int64_t total = cost * (trips >= 0 && trips < USUAL_TRIPS ? trips : USUAL_TRIPS);
  return total < MOST_COST ? total : MOST_COST;
}

int nest_cost(const Nest *nest) {
  int64_t total = 0;
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    int64_t cost = instruction_cost(instruction);
    for (const Loop *loop = loop_of_block(&nest->tree, instruction->block); loop && loop->header; loop = loop->parent)
      cost = loop_constant_trips(loop) < 0 ? LOOP_COST : loop_weigh(loop, cost);
    total += cost;
  }
  return total < LOOP_COST ? (int)total : LOOP_COST;
}

int access_sectors(Nest *nest, const MemoryAccess *access, const Instruction *counter) {
  Stride stride = access_stride(nest, access, counter);
  if (stride.kind != STRIDE_CONSTANT) return SCATTERED_SECTORS;
  if (!stride.step) return 1;
  int64_t bytes = llabs(stride.step) * type_layout(access->element->type->element)->size;
  /* The neighbours of a field or a channel are mostly wanted too, so a small stride is never as bad as a row's. */
  int64_t sectors = 1 + bytes * WARP_THREADS / SECTOR_BYTES;
  if (sectors >= SCATTERED_SECTORS) return llabs(stride.step) == 1 ? SCATTERED_SECTORS - 1 : SCATTERED_SECTORS;
  return (int)sectors;
}

bool access_is_coalesced(int sectors) {
  return sectors > 1 && sectors < SCATTERED_SECTORS;
}
