#include "loops/accesses.h"

#include "ir/graph.h"
#include "ir/residents.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

enum { MOST_STRIDE_DEPTH = 6 };

static Instruction *without_idle_casts(Instruction *address) {
  while (instruction_is_intrinsic(address, INTRINSIC_ALIGNED) ||
         (address->op == OP_CONVERT && type_is_address(OPERAND(address, 0)->type) &&
          type_same_storage(OPERAND(address, 0)->type->element, address->type->element)))
    address = OPERAND(address, 0);
  return address;
}

static void locate(Nest *nest, MemoryAccess *access, Instruction *address) {
  address = without_idle_casts(address);
  while (address->op == OP_FIELD && address->field->owner->kind != TYPE_CLASS)
    address = without_idle_casts(OPERAND(address, 0));
  access->element = address;
  if (address_field(address)) {
    access->field = field_place(address->field);
    return;
  }
  while (!access->is_in_array && (address->op == OP_ELEMENT || address->op == OP_ADVANCE)) {
    if (!access->indices.count || !instruction_is_zero(OPERAND(address, 1)))
      LIST_PUSH(nest->arena, access->indices, OPERAND(address, 1));
    access->is_in_array = address->op == OP_ELEMENT;
    address = access->is_in_array ? OPERAND(address, 0) : without_idle_casts(OPERAND(address, 0));
    bool is_array_start = address->op == OP_ELEMENT && instruction_is_zero(OPERAND(address, 1));
    if (nest_is_invariant(nest, address) && !is_array_start) break;
  }
  /* The host has no way to hand over the address of a field. */
  access->is_in_array |= address->op == OP_ELEMENT || nest_source(nest, address) != SOURCE_UNKNOWN ||
                         resident_of(nest_resolve(nest, address), "data");
  if (!access->is_in_array) return;
  access->base = address;
  if (address->op == OP_LOAD && OPERAND(address, 0)->op == OP_ELEMENT)
    access->row_width = nest_row_width(nest, OPERAND(OPERAND(address, 0), 0));
  if (access->row_width) {
    access->base = OPERAND(OPERAND(address, 0), 0);
    access->row = OPERAND(OPERAND(address, 0), 1);
  }
  access->has_invariant_base = nest_is_invariant(nest, access->base);
}

static bool stays_private(const Instruction *instruction) {
  FOR_EACH (operand, instruction->operands)
    if (type_layout(operand->type)->has_pointers &&
        (!address_is_private(operand) || (operand->type->element && type_layout(operand->type->element)->has_pointers)))
      return false;
  return instruction->op == OP_NATIVE && instruction->operands.count;
}

/* Interlocked, or our own AtomicAdd, AtomicMin and AtomicMax, which are no fences. */
static bool updates_atomically(const Instruction *native) {
  return instruction_atomic_operator(native) != ATOMIC_NONE && !instruction_is_foreign(native);
}

MemoryAccesses accesses_of(Nest *nest) {
  MemoryAccesses accesses = {0};
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    int effects = instruction_effects(instruction);
    if (instruction->op == OP_BARRIER || instruction->flags & FLAG_ON_STACK) continue;
    bool is_atomic = updates_atomically(instruction);
    bool has_address = instruction->op == OP_LOAD || instruction->op == OP_STORE || is_atomic;
    bool is_claim = is_atomic && instruction->users.count;
    accesses.has_claims |= is_claim;
    accesses.is_ordered |=
        (effects & EFFECT_ORDERED && !(effects & EFFECT_BARRIER)) || (is_claim && !(instruction->flags & FLAG_RELAXED));
    if (!(effects & (EFFECT_READS | EFFECT_WRITES))) continue;
    if (has_address ? address_is_private(OPERAND(instruction, 0)) : stays_private(instruction)) continue;
    MemoryAccess access = {.instruction = instruction, .writes = effects & EFFECT_WRITES, .order = accesses.all.count};
    if (has_address) locate(nest, &access, OPERAND(instruction, 0));
    /* A call that stayed a call may hold atomic operations. */
    accesses.is_ordered |= instruction->op == OP_CALL && access.writes;
    LIST_PUSH(nest->arena, accesses.all, access);
  }
  return accesses;
}

bool access_may_precede(const MemoryAccess *first, const MemoryAccess *second) {
  const Block *loop = first->instruction->block->loop;
  while (loop && loop->outer_loop) loop = loop->outer_loop;
  return first->order < second->order || (loop && block_is_in_loop(second->instruction->block, loop));
}

Instruction *access_index(const MemoryAccess *access) {
  return access->has_invariant_base && !access->row && access->indices.count == 1 ? access->indices.items[0] : NULL;
}

Affine access_subscript(const MemoryAccess *access) {
  Affine sum = {0};
  if (access->row) {
    Affine row = affine_of(access->row), width = affine_of_factor(access->row_width);
    sum = affine_multiply(&row, &width);
  }
  FOR_EACH (index, access->indices) {
    Affine part = affine_of(index);
    sum = affine_add(&sum, 1, &part);
  }
  return sum;
}

typedef struct {
  Arena *arena;
  const Instruction *source;
  bool is_arithmetic_only;
  Map seen;
} Search;

static bool leads_to_source(Search *search, const Instruction *value) {
  if (value == search->source) return true;
  if (!value->block ||
      (search->is_arithmetic_only && value->op != OP_PHI && !opcode_is(value->op, CLASS_COMPUTATION)) ||
      !map_add_pair(search->arena, &search->seen, value, NULL))
    return false;
  FOR_EACH (operand, value->operands)
    if (leads_to_source(search, operand)) return true;
  return false;
}

static bool search_operands(Search search, const Instruction *value) {
  if (!value->block) return value == search.source;
  search.arena = arena_open_scratch(value->block->function->arena);
  bool is_found = leads_to_source(&search, value);
  arena_close_scratch(search.arena);
  return is_found;
}

bool value_depends_on(const Instruction *value, const Instruction *source) {
  return search_operands((Search){.source = source}, value);
}

bool value_is_computed_from(const Instruction *value, const Instruction *source) {
  return search_operands((Search){.source = source, .is_arithmetic_only = true}, value);
}

typedef struct {
  Nest *nest;
  const Instruction *counter;
  int depth;
} Motion;

static Stride stride_of_factor(void *context, Instruction *factor);

static Stride stride_of_value(Motion motion, Instruction *value) {
  Affine form = affine_of(value);
  return stride_of_form(&form, (FactorStrides){stride_of_factor, &motion});
}

/* A clamped index moves as the index does, and a counter as its start does, but for the ends of their ranges. */
static Stride stride_of_factor(void *context, Instruction *factor) {
  Motion motion = *(const Motion *)context;
  if (factor == motion.counter) return (Stride){STRIDE_CONSTANT, 1};
  if (!value_depends_on(factor, motion.counter)) return (Stride){0};
  Stride stride = {STRIDE_IRREGULAR, 0};
  if (motion.depth++ == MOST_STRIDE_DEPTH) return stride;
  const Loop *loop = loop_of_counter(&motion.nest->tree, factor);
  if (loop) return stride_of_value(motion, loop->trips.first);
  if (factor->op == OP_REMAINDER || factor->op == OP_AND) return stride_of_value(motion, OPERAND(factor, 0));
  if (factor->op != OP_SELECT && (factor->op != OP_PHI || factor->block->loop == factor->block)) return stride;
  for (int i = factor->op == OP_SELECT; i < factor->operands.count; i++)
    if (value_depends_on(OPERAND(factor, i), motion.counter)) stride = stride_of_value(motion, OPERAND(factor, i));
  return stride;
}

Stride access_stride(Nest *nest, const MemoryAccess *access, const Instruction *counter) {
  if (!access->element || !value_depends_on(access->element, counter)) return (Stride){0};
  if (!access->base) return (Stride){STRIDE_IRREGULAR, 0};
  /* The rows of a jagged array are as far apart as those of any other. */
  if (value_depends_on(access->base, counter)) return (Stride){STRIDE_SYMBOLIC, 0};
  Affine subscript = access_subscript(access);
  return stride_of_form(&subscript, (FactorStrides){stride_of_factor, &(Motion){nest, counter, 0}});
}

static bool varies_in_nest(const void *nest, Instruction *value) {
  return !nest_is_invariant((Nest *)nest, value);
}

bool access_is_consecutive(Nest *nest, const MemoryAccess *access) {
  if (nest->tree.axis_count != 1 || !access_index(access)) return false;
  Affine subscript = access_subscript(access), index = affine_of_factor(nest->tree.axes[0]->trips.counter);
  Affine varying = affine_extract(&subscript, (ValueTest){varies_in_nest, nest});
  return affine_equal(&varying, &index);
}

/* A block on the path counts as reaching them, since a loop has to end some time. */
static bool reaches(Block *block, InstructionList instructions, bool is_first, bool *seen) {
  if (seen[block->index]) return true;
  seen[block->index] = true;
  FOR_EACH_INSTRUCTION (instruction, block) {
    FOR_EACH (wanted, instructions)
      if (instruction == wanted) return true;
    if (instruction->op == OP_RETURN || (is_first && instruction_effects(instruction) & EFFECT_FAULTS)) return false;
  }
  FOR_EACH (successor, block->successors)
    if (!reaches(successor, instructions, is_first, seen)) return false;
  return true;
}

bool function_always_reaches(Function *function, InstructionList instructions, bool is_first) {
  return reaches(function->blocks.items[0], instructions, is_first,
                 NEW_ARRAY(function->arena, bool, function->blocks.count));
}

/* Whatever bounds such an index has only repeat the array's length. */
static bool is_loaded(const Instruction *index) {
  while (index->op == OP_CONVERT || index->op == OP_SELECT) index = OPERAND(index, index->op == OP_SELECT);
  return index->op == OP_LOAD;
}

static Range range_of_indices(Prover *prover, const MemoryAccess *access, FactList facts) {
  Range sum = range_at(linear_constant(0));
  FOR_EACH (index, access->indices) sum = range_add(sum, 1, range_of(prover, index, facts));
  return sum;
}

bool access_is_in_bounds(Prover *prover, const MemoryAccess *access, FactList facts) {
  prover_start(prover);
  if (!access->has_invariant_base || access->base->type->kind != TYPE_ARRAY) return false;
  Range length =
      access->row ? range_of(prover, access->row_width, facts) : range_of_length(prover, access->base, facts);
  Linear last = linear_plus(length.low, -1);
  return range_is_within(prover, range_of_indices(prover, access, facts),
                         range_between(linear_constant(0), last, false));
}

bool access_extent(Prover *prover, const MemoryAccess *access, Extent *extent, bool *is_tight) {
  prover_start(prover);
  *extent = (Extent){0};
  *is_tight = false;
  if (!access->has_invariant_base || access->row) return false;
  extent->base = prover->nest->header ? access->base : nest_resolve(prover->nest, access->base);
  FactList facts = facts_at(prover, access->instruction->block);
  Range range = range_of_indices(prover, access, facts);
  *is_tight = range.is_known && !range.is_loose;
  FOR_EACH (index, access->indices)
    *is_tight &= !is_loaded(index) && facts_are_covered(prover, access->instruction->block, index);
  if (!*is_tight) {
    prover_start(prover);
    prover->trusts_checks = prover->refuses_needs = true;
    if (access->base->type->kind != TYPE_ARRAY) facts = facts_after_checks(prover, access->instruction);
    range = range_of_indices(prover, access, facts);
    /* A view's row times its stride, as in `table[ids[i], j]`, has to be asked to fit. */
    prover->refuses_needs = false;
    if (!range.is_known && resident_of(nest_resolve(prover->nest, instruction_address_root(access->base)), "data"))
      range = range_of_indices(prover, access, facts);
    prover->trusts_checks = false;
  }
  if (!*is_tight && access->base->type->kind == TYPE_ARRAY) {
    Linear last = linear_plus(range_of_length(prover, access->base, (FactList){0}).high, -1);
    range = (Range){.high = range.is_known ? linear_combine(&prover->terms, TERM_LEAST, range.high, last) : last,
                    .is_known = true};
  }
  extent->low = range.low;
  extent->high = range.high;
  return range.is_known && linear_is_valid(range.high) && (*is_tight || linear_lowest(range.low) >= 0);
}
