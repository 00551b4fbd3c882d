#include "tuning/totals.h"

#include "analysis/size_program.h"
#include "ir/control.h"
#include "tuning/fences.h"
#include "tuning/remarks.h"
#include "tuning/tickets.h"
#include "types/layout.h"
#include "types/types.h"

#include <hybridizer/bins_size.h>

enum { MOST_BINS_VIEWS = 8, MOST_TOTALS = 16, MOST_BINS_BYTES = 1 << 20 };
/* A guess at how often an iteration comes to an operation in an inner loop. */
enum { INNER_REPEATS = 16 };

static int size_of(const MemoryAccess *access) {
  return type_scalar_size(access->instruction->type);
}

static AtomicOperator operation_of(const MemoryAccess *access) {
  const Instruction *native = access->instruction;
  if (!access_is_atomic(access) || native->users.count || size_of(access) < 4 || instruction_is_exchange(native))
    return ATOMIC_NONE;
  return instruction_atomic_operator(native);
}

/* An Interlocked call has been relaxed only if nothing reads its target. */
static bool can_wait(Guard *guard, const MemoryAccesses *accesses, const MemoryAccess *access, bool is_trial) {
  for (int i = 0; i < accesses->all.count; i++) {
    const MemoryAccess *other = &accesses->all.items[i];
    bool commutes =
        operation_of(other) == operation_of(access) && other->instruction->type == access->instruction->type;
    bool could_tell = access_may_precede(access, other) || instruction_observes_memory(other->instruction);
    if (!commutes && could_tell && !accesses_never_meet(guard, access, other, is_trial)) return false;
  }
  return true;
}

static bool has_own_elements(const Nest *nest, const MemoryAccess *access) {
  Affine subscript = access_subscript(access);
  for (int axis = 0; axis < nest->tree.axis_count; axis++)
    if (!affine_has_factor(&subscript, nest->tree.axes[axis]->trips.counter)) return false;
  return true;
}

bool totals_has_fixed_order(const Nest *nest, const MemoryAccess *access) {
  if (operation_of(access) != ATOMIC_ADD || !type_is_float(access->instruction->type) ||
      !has_own_elements(nest, access))
    return false;
  const Loop *loop = loop_of_block(&nest->tree, access->instruction->block);
  for (; loop && loop->header; loop = loop->parent)
    if (!loop->is_parallel && !(loop->trips.counter && value_depends_on(access->element, loop->trips.counter)))
      return true;
  return false;
}

/* An array of structs counts as one of numbers. This is how many each element takes, and which of them is meant. */
typedef struct {
  int per_element, member;
} Packing;

static Packing packing_of(const MemoryAccess *access) {
  int bytes = type_layout(access->element->type->element)->size, offset = 0, size = size_of(access);
  for (const Instruction *part = OPERAND(access->instruction, 0); part != access->element; part = OPERAND(part, 0))
    if (part->op == OP_FIELD) offset += part->field->offset;
  return bytes % size || offset % size ? (Packing){0} : (Packing){bytes / size, offset / size};
}

static bool count_bins(Prover *prover, const MemoryAccess *access, Linear *count) {
  Extent extent;
  bool is_tight = false;
  if (!access->indices.count || !packing_of(access).per_element || !access_extent(prover, access, &extent, &is_tight) ||
      !prover_need(prover, linear_constant(0), extent.low))
    return false;
  *count = linear_times(packing_of(access).per_element, linear_plus(extent.high, 1));
  return linear_is_valid(*count) && linear_lowest(*count) <= MOST_BINS_BYTES / size_of(access) &&
         prover_need(prover, *count, linear_constant(INT32_MAX));
}

/* Nothing leaves the order open in a loop of one iteration, or of one worker. */
static void require_several_iterations(Guard *guard) {
  const LoopTree *tree = &guard->nest->tree;
  Linear extra = linear_constant(0);
  prover_start(&guard->prover);
  for (int axis = 0; axis < tree->axis_count; axis++) {
    Range range = range_of(&guard->prover, tree->axes[axis]->trips.counter, (FactList){0});
    if (!range.is_known) return;
    extra = linear_add(linear_add(extra, 1, range.high), -1, range.low);
  }
  if (prover_need(&guard->prover, linear_constant(1), extra)) guard_accept(guard);
}

static View *find_view(const Views *views, const View *wanted, const MemoryAccess *access) {
  FOR_EACH (view, views->all) {
    const MemoryAccess *first = view.accesses.items[0];
    bool is_same = wanted->kind == VIEW_BINS ? first->base == access->base
                                             : OPERAND(first->instruction, 0) == OPERAND(access->instruction, 0);
    if (is_same && view.kind == wanted->kind && view.operation == wanted->operation &&
        first->instruction->type == access->instruction->type)
      return &views->all.items[view_index];
  }
  return NULL;
}

static const char *add_access(Guard *guard, const MemoryAccesses *accesses, const MemoryAccess *access, Views *views) {
  Nest *nest = guard->nest;
  const Instruction *atomic = access->instruction;
  View wanted = {.kind = nest_is_invariant(nest, OPERAND(atomic, 0)) ? VIEW_TOTAL : VIEW_BINS,
                 .operation = operation_of(access)};
  if (!wanted.operation) return "the order of such operations matters";
  if (instruction_is_interlocked(atomic) && !(atomic->flags & FLAG_RELAXED))
    return "another iteration may read what it changes";
  if (!can_wait(guard, accesses, access, true)) return "the loop may use what it changed";
  if (has_own_elements(nest, access)) return "each iteration has an element of its own";
  if (wanted.kind == VIEW_BINS && !count_bins(&guard->prover, access, &wanted.amount))
    return "the number of its bins is not known to be small";
  View *view = find_view(views, &wanted, access);
  if (!view && views_count(views, wanted.kind) == (wanted.kind == VIEW_BINS ? MOST_BINS_VIEWS : MOST_TOTALS))
    return "the loop has too many of them";
  if (wanted.kind == VIEW_BINS) guard_accept(guard);
  can_wait(guard, accesses, access, false);
  if (wanted.operation == ATOMIC_ADD && type_is_float(atomic->type)) require_several_iterations(guard);
  if (!view) {
    LIST_PUSH(nest->arena, views->all, wanted);
    view = &LIST_LAST(views->all);
  }
  view->amount = linear_combine(&guard->prover.terms, TERM_GREATEST, view->amount, wanted.amount);
  LIST_PUSH(nest->arena, view->accesses, access);
  return NULL;
}

/* The runtime's formulas cannot choose between two numbers. A constant is likely the range of an index's type, and an
 * array's length is nearer the truth, unless that range is small. */
static Linear without_extremes(Linear count, int small) {
  if (linear_highest(count) <= small) return linear_constant(linear_highest(count));
  Linear plain = linear_constant(count.constant);
  for (int i = 0; i < count.count; i++) {
    const Term *term = count.parts[i].term;
    Linear part = linear_of_term(term);
    if (term_is_extreme(term->kind))
      part =
          without_extremes(linear_highest(term->left) > linear_highest(term->right) ? term->left : term->right, small);
    plain = linear_add(plain, count.parts[i].factor, part);
  }
  return plain;
}

/* Tells the runtime how many bytes the bins take, if the arguments say. Only speed depends on it. */
static void size_bins(Guard *guard, const Views *views) {
  EntryPoint *entry = guard->nest->entry;
  Linear bytes = linear_constant(0);
  FOR_EACH (view, views->all) {
    int size = size_of(view.accesses.items[0]);
    if (view.kind == VIEW_BINS) bytes = linear_add(bytes, size, without_extremes(view.amount, HYB_BINS_BYTES / size));
  }
  SizeProgram program = {.arena = guard->nest->arena};
  if (entry->mode == HYB_MODE_FLAT && linear_is_valid(bytes) &&
      size_program_add_value(&program, NULL, guard_sum(guard, bytes)))
    entry->shared_steps = program.steps;
}

void views_find_totals(Guard *guard, const MemoryAccesses *accesses, Views *views) {
  for (int i = 0; i < accesses->all.count; i++) {
    const MemoryAccess *access = &accesses->all.items[i];
    const char *reason = access_is_atomic(access) && !access->instruction->users.count
                             ? add_access(guard, accesses, access, views)
                             : NULL;
    if (reason) views->atomic_reason = reason;
  }
  if (nest_is_for_gpu(guard->nest) && views_count(views, VIEW_BINS)) size_bins(guard, views);
  tickets_find(guard, accesses, views);
}

/* For bins of which it knows the size, the runtime decides. */
bool totals_want_few_blocks(const Nest *nest, const Views *views, bool has_uneven_iterations) {
  return (views_count(views, VIEW_BINS) && !nest->entry->shared_steps.count) ||
         (views_count(views, VIEW_TOTAL) && !has_uneven_iterations);
}

static Instruction *build_bin(Builder *builder, const MemoryAccess *access) {
  Type *int32 = builder->universe->int32;
  Packing packing = packing_of(access);
  Instruction *bin = build_int32(builder, 0);
  FOR_EACH (index, access->indices) bin = build(builder, OP_ADD, int32, bin, build_convert(builder, index, int32));
  bin = build(builder, OP_MULTIPLY, int32, bin, build_int32(builder, packing.per_element));
  return build(builder, OP_ADD, int32, bin, build_int32(builder, packing.member));
}

static void collect(const MemoryAccess *access, const View *view, Instruction *into) {
  Builder builder = builder_before(access->instruction);
  Instruction *value = OPERAND(access->instruction, 1), *operation = build_int32(&builder, view->operation);
  if (view->kind == VIEW_TOTAL)
    build_intrinsic(&builder, INTRINSIC_ADD_TO_TOTAL, NULL, OPERANDS(into, value, operation));
  else
    build_intrinsic(&builder, INTRINSIC_ADD_TO_BINS, NULL,
                    OPERANDS(into, build_bin(&builder, access), value, operation));
  instruction_remove(access->instruction);
}

/* About how many times the loop makes the view's operation. It may wrap around, since only speed depends on it. */
static Instruction *build_operation_count(Guard *guard, const View *view) {
  Builder *builder = &guard->builder;
  const Instruction *loop = guard->nest->call;
  Type *int64 = builder->universe->int64;
  int repeats = 0;
  FOR_EACH (access, view->accesses) repeats += access->instruction->block->loop ? INNER_REPEATS : 1;
  Instruction *count = build_constant(builder, int64, repeats);
  for (int bound = 0; bound < instruction_first_argument(loop); bound += 2) {
    Instruction *from = build_convert(builder, OPERAND(loop, bound), int64);
    Instruction *to = build_convert(builder, OPERAND(loop, bound + 1), int64);
    count = build(builder, OP_MULTIPLY, int64, count, build(builder, OP_SUBTRACT, int64, to, from));
  }
  return count;
}

static Instruction *pass_bins(Guard *guard, const View *view, Instruction *operation, const char *name) {
  Builder *builder = &guard->builder;
  const MemoryAccess *first = view->accesses.items[0];
  Type *number = first->instruction->type;
  Instruction *count = guard_sum(guard, view->amount);
  Instruction *start =
      build_convert(builder, guard_address(guard, first->base, linear_constant(0)), type_reference_to(number));
  Instruction *bins =
      build_intrinsic(builder, INTRINSIC_FIRST_ELEMENTS, type_array_of(number, 1), OPERANDS(start, count));
  if (!nest_is_for_gpu(guard->nest))
    return view_pass(guard, INTRINSIC_VIEW_WORKER_BINS, OPERANDS(bins, operation, build_operation_count(guard, view)),
                     name);
  Instruction *is_sized = build_int32(builder, guard->nest->entry->shared_steps.count > 0);
  return view_pass(guard, INTRINSIC_VIEW_BINS, OPERANDS(bins, operation, is_sized), name);
}

void view_apply_total(Guard *guard, const View *view) {
  if (view->kind == VIEW_TICKETS) return;
  Instruction *address = OPERAND(view->accesses.items[0]->instruction, 0);
  const char *name = text_format(guard->nest->arena, "own_%s", nest_name(guard->nest, address));
  Instruction *operation = build_int32(&guard->builder, view->operation);
  Instruction *own = view->kind == VIEW_BINS ? pass_bins(guard, view, operation, name)
                                             : view_pass(guard, INTRINSIC_VIEW_TOTAL,
                                                         OPERANDS(guard_value(guard, address), operation), name);
  FOR_EACH (access, view->accesses) collect(access, view, own);
}

bool totals_privatise(Guard *guard) {
  Nest *nest = guard->nest;
  Views views = {0};
  if (!nest->tree.axis_count || nest->entry->mode == HYB_MODE_BLOCKS) return false;
  MemoryAccesses accesses = accesses_of(nest);
  fences_relax(guard, &accesses);
  if (accesses.is_ordered) return false;
  views_find_totals(guard, &accesses, &views);
  remark_views(nest, &views);
  tickets_apply(guard, &accesses, &views);
  FOR_EACH (view, views.all) view_apply_total(guard, &view);
  if (views.all.count) nest->call->width = nest->call->depth = 1;
  return views.all.count;
}
