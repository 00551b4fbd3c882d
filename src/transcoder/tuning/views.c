#include "tuning/views.h"

#include "ir/uses.h"
#include "types/layout.h"
#include "types/types.h"

enum { MOST_SEPARATIONS = 12 };

bool view_is_stream(const View *view) {
  return view->kind <= VIEW_UPDATE;
}

int views_count(const Views *views, ViewKind kind) {
  int count = 0;
  FOR_EACH (view, views->all) count += view.kind == kind;
  return count;
}

bool views_cover(const Views *views, const MemoryAccess *access) {
  FOR_EACH (view, views->all) {
    FOR_EACH (member, view.accesses)
      if (member == access) return true;
  }
  return false;
}

/* It is placed once the guard has ended, right before the loop. */
Instruction *view_pass(Guard *guard, IntrinsicId maker, Instruction *const *operands, const char *name) {
  Instruction *view = build_intrinsic_draft(&guard->builder, maker, operands[0]->type);
  for (; *operands; operands++) build_add_operand(&guard->builder, view, *operands);
  return nest_pass(guard->nest, view, name);
}

static bool has_tight_extent(Guard *guard, const MemoryAccess *access) {
  Extent extent;
  bool is_tight = false;
  return access->field || (access_extent(&guard->prover, access, &extent, &is_tight) && is_tight);
}

/* A bare device pointer has no length to go by, so a loose extent would overlap everything. */
static bool is_never_written(Guard *guard, const MemoryAccesses *accesses, const MemoryAccess *load, bool is_trial) {
  for (int i = 0; i < accesses->all.count; i++) {
    const MemoryAccess *other = &accesses->all.items[i];
    if (!other->writes) continue;
    if (!accesses_separate(guard, load, other, is_trial) || !has_tight_extent(guard, other)) return false;
  }
  return true;
}

StringList views_mark_read_only(Guard *guard, const MemoryAccesses *accesses, const Views *views, bool loops_only) {
  Nest *nest = guard->nest;
  StringList names = {0};
  for (int i = 0; i < accesses->all.count && guard->separations.count < MOST_SEPARATIONS; i++) {
    const MemoryAccess *access = &accesses->all.items[i];
    Instruction *load = access->instruction;
    if (load->op != OP_LOAD || load->flags & ~FLAG_UNWRITTEN || !type_is_scalar(load->type) ||
        !access->has_invariant_base || nest_source(nest, access->base) != SOURCE_ARGUMENT ||
        views_cover(views, access) || (loops_only && !load->block->loop) || !has_tight_extent(guard, access) ||
        !facts_are_covered(&guard->prover, load->block, NULL) || !is_never_written(guard, accesses, access, true))
      continue;
    is_never_written(guard, accesses, access, false);
    load->flags |= FLAG_READ_ONLY;
    LIST_PUSH(nest->arena, names, nest_name(nest, access->base));
  }
  return names;
}

static void assume_aligned(Instruction *address, int alignment) {
  Builder builder = builder_before(address->next);
  uses_replace(address, build_intrinsic(&builder, INTRINSIC_ALIGNED, address->type,
                                        OPERANDS(address, build_int32(&builder, alignment))));
}

/* An invariant address is left alone: the guard may copy it, and would then assume what it is to test. */
StringList views_align_structs(Guard *guard, const MemoryAccesses *accesses, const Views *views, bool loops_only) {
  Nest *nest = guard->nest;
  StringList names = {0};
  Map seen = {0};
  for (int i = 0; i < accesses->all.count; i++) {
    const MemoryAccess *access = &accesses->all.items[i];
    if (!access_index(access) || access->element->type->element->kind != TYPE_STRUCT || views_cover(views, access) ||
        nest_is_invariant(nest, access->element) || nest_source(nest, access->base) != SOURCE_ARGUMENT ||
        access->instruction->flags & FLAG_UNALIGNED || (loops_only && !access->element->block->loop) ||
        !facts_are_covered(&guard->prover, access->element->block, NULL))
      continue;
    const Layout *layout = type_layout(access->element->type->element);
    int alignment = layout->size % 16 == 0 ? 16 : layout->size % 8 == 0 ? 8 : layout->size % 4 == 0 ? 4 : 1;
    if (alignment <= layout->access_alignment || !map_add_pair(nest->arena, &seen, access->element, NULL)) continue;
    if (map_add_pair(nest->arena, &seen, access->base, guard)) guard_require_alignment(guard, access->base, alignment);
    assume_aligned(access->element, alignment);
    LIST_PUSH(nest->arena, names, nest_name(nest, access->base));
  }
  return names;
}
