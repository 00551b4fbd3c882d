#include "tuning/views.h"

#include "ir/uses.h"
#include "types/layout.h"
#include "types/types.h"

enum { MOST_SEPARATIONS = 12 };

int views_count(const Views *views, ViewKind kind) {
  int count = 0;
  FOR_EACH (view, views->all) count += view.kind == kind;
  return count;
}

bool views_cover(const Views *views, const Touch *touch) {
  FOR_EACH (view, views->all) {
    FOR_EACH (member, view.touches)
      if (member == touch) return true;
  }
  return false;
}

/* It is placed once the guard has ended, right before the loop. */
Instruction *view_pass(Guard *guard, IntrinsicId maker, Instruction *const *operands, const char *name) {
  Instruction *view = build_intrinsic_draft(&guard->builder, maker, operands[0]->type);
  for (; *operands; operands++) build_add_operand(&guard->builder, view, *operands);
  return region_pass(guard->region, view, name);
}

static bool has_tight_extent(Guard *guard, const Touch *touch) {
  Extent extent;
  bool is_tight = false;
  return touch->field || (touch_extent(&guard->prover, touch, &extent, &is_tight) && is_tight);
}

/* A bare device pointer has no length to go by, so a loose extent would overlap everything. */
static bool is_never_written(Guard *guard, const Touches *touches, const Touch *load, bool is_trial) {
  for (int i = 0; i < touches->all.count; i++) {
    const Touch *other = &touches->all.items[i];
    if (!other->writes) continue;
    if (!touches_separate(guard, load, other, is_trial) || !has_tight_extent(guard, other)) return false;
  }
  return true;
}

StringList views_mark_read_only(Guard *guard, const Touches *touches, const Views *views, bool loops_only) {
  Region *region = guard->region;
  StringList names = {0};
  for (int i = 0; i < touches->all.count && guard->separations.count < MOST_SEPARATIONS; i++) {
    const Touch *touch = &touches->all.items[i];
    Instruction *load = touch->instruction;
    if (load->op != OP_LOAD || load->flags || !type_is_scalar(load->type) || !touch->base ||
        region_source(region, touch->base) != SOURCE_ARGUMENT || views_cover(views, touch) ||
        (loops_only && !load->block->loop) || !has_tight_extent(guard, touch) ||
        !facts_were_heeded(&guard->prover, load->block, NULL) || !is_never_written(guard, touches, touch, true))
      continue;
    is_never_written(guard, touches, touch, false);
    load->flags |= FLAG_READ_ONLY;
    LIST_PUSH(region->arena, names, region_name(region, touch->base));
  }
  return names;
}

static void assume_aligned(Instruction *address, int alignment) {
  Builder builder = builder_before(address->next);
  uses_replace(address, build_intrinsic(&builder, INTRINSIC_ALIGNED, address->type,
                                        OPERANDS(address, build_int32(&builder, alignment))));
}

/* An invariant address is left alone: the guard may copy it, and would then assume what it is to test. */
StringList views_align_structs(Guard *guard, const Touches *touches, const Views *views, bool loops_only) {
  Region *region = guard->region;
  StringList names = {0};
  Map seen = {0};
  for (int i = 0; i < touches->all.count; i++) {
    const Touch *touch = &touches->all.items[i];
    if (!touch->index || touch->element->type->element->kind != TYPE_STRUCT || views_cover(views, touch) ||
        region_is_invariant(region, touch->element) || region_source(region, touch->base) != SOURCE_ARGUMENT ||
        touch->instruction->flags & FLAG_UNALIGNED || (loops_only && !touch->element->block->loop) ||
        !facts_were_heeded(&guard->prover, touch->element->block, NULL))
      continue;
    const Layout *layout = type_layout(touch->element->type->element);
    int alignment = layout->size % 16 == 0 ? 16 : layout->size % 8 == 0 ? 8 : layout->size % 4 == 0 ? 4 : 1;
    if (alignment <= layout->access_alignment || !map_add_pair(region->arena, &seen, touch->element, NULL)) continue;
    if (map_add_pair(region->arena, &seen, touch->base, guard)) guard_require_alignment(guard, touch->base, alignment);
    assume_aligned(touch->element, alignment);
    LIST_PUSH(region->arena, names, region_name(region, touch->base));
  }
  return names;
}
