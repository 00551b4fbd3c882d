#include "tuning/rows.h"

#include "ir/graph.h"
#include "tuning/checks.h"
#include "tuning/costs.h"
#include "tuning/independence.h"
#include "tuning/remarks.h"
#include "types/types.h"

/* A window has up to 2 KiB. */
enum { LEAST_TRIPS = 4, MOST_WINDOWS = 24 };

static bool runs_in_step(const Nest *nest, const Loop *loop) {
  const Instruction *index = nest->tree.axes[0]->trips.counter;
  int64_t trips = loop_constant_trips(loop);
  if (!loop_is_canonical(loop) || loop->has_early_exit || (trips >= 0 && trips < LEAST_TRIPS)) return false;
  if (value_depends_on(loop->trips.first, index) || value_depends_on(loop->trips.limit, index)) return false;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block)
      if (instruction_may_fault(instruction)) return false;
  }
  return true;
}

static bool varies_in(const void *loop, Instruction *value) {
  return !loop_is_invariant(loop, value);
}

/* access_stride would not do: it overlooks borders. */
static bool moves_by_one(const Loop *loop, const MemoryAccess *access) {
  if (!access->base || !loop_is_invariant(loop, access->base) || (access->row && !loop_is_invariant(loop, access->row)))
    return false;
  Affine subscript = access_subscript(access), counter = affine_of_factor(loop->trips.counter);
  Affine moving = affine_extract(&subscript, (ValueTest){varies_in, loop});
  return affine_equal(&moving, &counter);
}

static bool walks_along_row(Nest *nest, const Loop *loop, const MemoryAccess *access) {
  const Instruction *instruction = access->instruction;
  if ((instruction->op != OP_LOAD && instruction->op != OP_STORE) || instruction->flags & ~FLAG_UNWRITTEN ||
      OPERAND(instruction, 0) != access->element || instruction->block == loop->header ||
      !loop_always_runs(loop, instruction->block))
    return false;
  const Type *type = access->element->type->element;
  Stride across = access_stride(nest, access, nest->tree.axes[0]->trips.counter);
  return (type_is_float(type) || type_is_integer(type)) && type_scalar_size(type) >= 4 && moves_by_one(loop, access) &&
         (across.kind != STRIDE_CONSTANT || (across.step != 0 && across.step != 1));
}

/* A load can then move to an earlier iteration, and a store to a later one. */
static bool can_move(Guard *guard, const MemoryAccesses *accesses, const Loop *loop, const MemoryAccess *access) {
  const Instruction *counter = loop->trips.counter;
  for (const MemoryAccess *other = accesses->all.items; other < accesses->all.items + accesses->all.count; other++) {
    if (other == access || !loop_defines(loop, other->instruction) || accesses_commute(guard, access, other, loop))
      continue;
    const MemoryAccess *first = other < access ? other : access;
    if (first->writes ||
        !subscripts_tie_counters(guard, (LoopAccess){access, counter}, (LoopAccess){other, counter}, loop))
      return false;
  }
  return true;
}

/* As in `if (a[c] > most) most = a[c]`, where the second load would be a gather. */
static Instruction *earlier_load(const MemoryAccesses *accesses, const MemoryAccess *load) {
  for (const MemoryAccess *other = accesses->all.items; other < load; other++)
    if (other->instruction->flags & FLAG_ALONG_ROW && !other->writes && other->element == load->element &&
        other->instruction->block->loop == load->instruction->block->loop &&
        block_dominates(other->instruction->block, load->instruction->block))
      return other->instruction;
  return NULL;
}

bool rows_mark(Guard *guard) {
  Nest *nest = guard->nest;
  MemoryAccesses accesses = accesses_of(nest);
  if (!nest->function->program->target.has_gangs || accesses.has_claims || independence_obstacle(nest, &accesses))
    return false;
  StringList names = {0};
  InstructionList repeated = {0}, originals = {0};
  for (const MemoryAccess *access = accesses.all.items; access < accesses.all.items + accesses.all.count; access++) {
    Instruction *instruction = access->instruction;
    const Loop *loop = loop_of_block(&nest->tree, instruction->block);
    if (!loop || names.count == MOST_WINDOWS || !runs_in_step(nest, loop)) continue;
    bool is_plain_load = instruction->op == OP_LOAD && OPERAND(instruction, 0) == access->element;
    Instruction *original = is_plain_load ? earlier_load(&accesses, access) : NULL;
    int condition_count = guard->conditions.count, separation_count = guard->separations.count;
    if (!(original || walks_along_row(nest, loop, access)) || !can_move(guard, &accesses, loop, access)) {
      guard->conditions.count = condition_count;
      guard->separations.count = separation_count;
    } else if (original) {
      LIST_PUSH(nest->arena, repeated, instruction);
      LIST_PUSH(nest->arena, originals, original);
    } else {
      instruction->flags |= FLAG_ALONG_ROW;
      LIST_PUSH(nest->arena, names, nest_name(nest, access->element));
    }
  }
  FOR_EACH (load, repeated) instruction_replace(load, originals.items[load_index]);
  remark_names(nest, "lanes move pieces of their rows at once for", names);
  return names.count;
}
