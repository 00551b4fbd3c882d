/* streams.c: a thread takes several neighbouring iterations. It loads their elements first and stores them last.
 * Iterations are independent, so only the order within each one matters: a load may move up if no write ahead of it in
 * the iteration can touch the same memory, and a store may move down if nothing after it can. Elements are stored
 * whole, so each iteration must write all of its element or none of it: the rest may be another thread's. */
#include "tuning/views.h"

#include "ir/uses.h"
#include "types/layout.h"
#include "types/types.h"

enum { ACCESS_BYTES = 16, MOST_RUN_BYTES = 64, MOST_THREAD_BYTES = 192, MOST_COST = 600, MOST_WIDENED_COST = 2400 };

static const char too_large[] = "its elements do not add up to 16 bytes soon enough";

static Type *element_of(const View *view) {
  return view->touches.items[0]->element->type->element;
}

/* Leaves with the prover what keeps the index from wrapping, and within an array. */
static bool find_offset(Prover *prover, const Touch *touch, Linear *offset) {
  Region *region = prover->region;
  Instruction *index = region->function->parameters.items[region->call->operands.count - 2];
  prover_start(prover);
  Range whole = range_of(prover, index, (FactList){0}), range = range_of(prover, touch->index, (FactList){0});
  *offset = linear_add(range.low, -1, whole.low);
  if (!range.is_known || range.is_loose || !linear_equal(*offset, linear_add(range.high, -1, whole.high))) return false;
  if (touch->base->type->kind != TYPE_ARRAY) return true;
  Range length = range_of_length(prover, touch->base, (FactList){0});
  return prover_need(prover, linear_constant(0), range.low) &&
         prover_need(prover, linear_plus(range.high, 1), length.low);
}

static bool add_touch(Guard *guard, Views *streams, const Touch *touch) {
  Linear offset;
  if (touch->instruction->op == OP_NATIVE || touch->instruction->flags ||
      type_layout(touch->element->type->element)->has_pointers || !find_offset(&guard->prover, touch, &offset))
    return false;
  View *stream = NULL;
  FOR_EACH (view, streams->all)
    if (view.touches.items[0]->base == touch->base && linear_equal(view.amount, offset))
      stream = &streams->all.items[view_index];
  if (!stream) {
    LIST_PUSH(guard->region->arena, streams->all, ((View){.amount = offset}));
    stream = &LIST_LAST(streams->all);
  }
  LIST_PUSH(guard->region->arena, stream->touches, touch);
  return true;
}

static bool is_field_or_twin(const Instruction *user) {
  return user->op == OP_FIELD || (user->op == OP_CONVERT && type_is_address(user->type) &&
                                  type_same_storage(user->type->element, OPERAND(user, 0)->type->element));
}

static bool stores_byte(const Touch *touch, int byte) {
  if (!touch->writes) return false;
  int start = 0;
  for (const Instruction *part = OPERAND(touch->instruction, 0); part != touch->element; part = OPERAND(part, 0))
    if (part->op == OP_FIELD) start += part->field->offset;
  return byte >= start && byte < start + type_layout(OPERAND(touch->instruction, 1)->type)->size;
}

static bool stores_every_byte(const Region *region, const View *stream) {
  for (int byte = 0; byte < type_layout(element_of(stream))->size; byte++) {
    InstructionList stores = {0};
    FOR_EACH (touch, stream->touches)
      if (stores_byte(touch, byte)) LIST_PUSH(region->arena, stores, touch->instruction);
    if (!function_always_reaches(region->function, stores, false)) return false;
  }
  return true;
}

/* An element that an iteration may skip may not exist, and neither may one behind a check on a bare pointer. */
static bool choose_kind(const Region *region, View *stream) {
  InstructionList all = {0};
  bool reads = false, writes = false;
  FOR_EACH (touch, stream->touches) {
    /* The address gets replaced, so nothing else may see it. */
    if (!uses_are_accesses(touch->element, is_field_or_twin, NULL)) return false;
    LIST_PUSH(region->arena, all, touch->instruction);
    *(touch->writes ? &writes : &reads) = true;
  }
  stream->kind = !writes ? VIEW_READ : reads ? VIEW_UPDATE : VIEW_WRITE;
  return function_always_reaches(region->function, all, stream->touches.items[0]->base->type->kind != TYPE_ARRAY);
}

static bool is_hazard(ViewKind kind, const Touch *own, const Touch *other) {
  if (own->writes && touch_may_precede(own, other)) return true;
  /* An update holds its element from the start of the iteration to the end. */
  return other->writes && (kind == VIEW_UPDATE || (kind == VIEW_READ && touch_may_precede(other, own)));
}

static bool can_move(Guard *guard, const Touches *touches, View *stream, bool is_trial) {
  const Views own = {.all = {stream, 1, 1}};
  for (int i = 0; i < touches->all.count; i++) {
    const Touch *other = &touches->all.items[i];
    if (views_cover(&own, other)) continue;
    FOR_EACH (touch, stream->touches)
      if (is_hazard(stream->kind, touch, other) && !touches_separate(guard, touch, other, is_trial)) return false;
  }
  return true;
}

static int choose_width(const Views *streams, int cost) {
  int largest = 1, total = 0, width = 1;
  FOR_EACH (stream, streams->all) {
    int size = type_layout(element_of(&stream))->size;
    if (size > largest) largest = size;
    total += size;
  }
  while (width * largest % ACCESS_BYTES) width *= 2;
  if (width * largest > MOST_RUN_BYTES) return 0;
  while (width > 1 && (width * total > MOST_THREAD_BYTES || width * cost > MOST_WIDENED_COST)) width /= 2;
  return width;
}

/* Neighbouring threads would be several elements apart in it. */
static bool follows_index(Region *region, Instruction *value, int depth) {
  if (region_axis(region, value) >= 0) return true;
  if (value->op < OP_PHI || value->op > OP_CONVERT || !depth) return false;
  FOR_EACH (operand, value->operands)
    if (follows_index(region, operand, depth - 1)) return true;
  return false;
}

static bool may_fault_from(const Block *block, Instruction *first, bool *seen) {
  for (Instruction *instruction = first; instruction; instruction = instruction->next)
    if (instruction_effects(instruction) & EFFECT_FAULTS) return true;
  FOR_EACH (successor, block->successors) {
    if (seen[successor->index]) continue;
    seen[successor->index] = true;
    if (may_fault_from(successor, successor->first, seen)) return true;
  }
  return false;
}

static bool may_fault(Region *region, Instruction *first) {
  return may_fault_from(first->block, first, NEW_ARRAY(region->arena, bool, region->function->blocks.count));
}

/* A thread that faults drops the stores of its run. That must leave the iterations as if they had not started. */
static bool could_lose_stores(Region *region, const Touches *touches, const Views *streams) {
  bool stores = false, does_more = region->function->effects & EFFECT_OUTPUT;
  for (int i = 0; i < touches->all.count; i++) {
    const Touch *touch = &touches->all.items[i];
    if (!touch->writes) continue;
    if (!views_cover(streams, touch))
      does_more = true;
    else if (may_fault(region, touch->instruction))
      return true;
    else
      stores = true;
  }
  return stores && does_more && may_fault(region, region->function->blocks.items[0]->first);
}

static const char *find_streams(Guard *guard, const Touches *touches, const Views *views, Views *streams) {
  enum { DEPTH = 6 };
  Region *region = guard->region;
  for (int i = 0; i < touches->all.count; i++) {
    const Touch *touch = &touches->all.items[i];
    if (views_cover(views, touch) || !touch->index || !follows_index(region, touch->index, DEPTH)) continue;
    if (!touch_is_in_step(region, touch) || !add_touch(guard, streams, touch))
      return text_format(region->arena, "'%s' is not plain data at the index plus a fixed offset",
                         region_name(region, touch->base));
  }
  for (int i = 0; i < streams->all.count; i++) {
    View *stream = &streams->all.items[i];
    const char *name = region_name(region, stream->touches.items[0]->base);
    if (!choose_kind(region, stream))
      return text_format(region->arena, "not every iteration gets to its element of '%s'", name);
    if (type_layout(element_of(stream))->size > MOST_RUN_BYTES) return too_large;
    if (stream->kind != VIEW_READ && !stores_every_byte(region, stream))
      return text_format(region->arena, "not every iteration writes all of its element of '%s'", name);
    if (!can_move(guard, touches, stream, true))
      return text_format(region->arena, "an iteration may reach its element of '%s' in another way too", name);
  }
  if (could_lose_stores(region, touches, streams))
    return "an iteration may throw when others have stored their elements";
  return streams->all.count ? NULL : "no array is accessed at the loop's index";
}

void views_find_streams(Guard *guard, const Touches *touches, int cost, Views *views) {
  Views streams = {0};
  views->narrow_reason =
      cost > MOST_COST ? "its body is long, or has a loop" : find_streams(guard, touches, views, &streams);
  if (views->narrow_reason) return;
  int width = choose_width(&streams, cost);
  if (!width) {
    views->narrow_reason = too_large;
    return;
  }
  views->width = width;
  FOR_EACH (stream, streams.all) {
    find_offset(&guard->prover, stream.touches.items[0], &stream.amount);
    guard_accept(guard);
    can_move(guard, touches, &stream, false);
    LIST_PUSH(guard->region->arena, views->all, stream);
  }
}

void view_apply_stream(Guard *guard, const View *view) {
  static const IntrinsicId makers[] = {
      [VIEW_READ] = INTRINSIC_VIEW_READS, [VIEW_WRITE] = INTRINSIC_VIEW_WRITES, [VIEW_UPDATE] = INTRINSIC_VIEW_UPDATES};
  Region *region = guard->region;
  Instruction *base = view->touches.items[0]->base;
  const char *name = text_format(region->arena, "%s_element", region_name(region, base));
  Instruction *element = view_pass(guard, makers[view->kind], OPERANDS(guard_address(guard, base, view->amount)), name);
  FOR_EACH (touch, view->touches) {
    if (!touch->element->block) continue;
    Builder builder = builder_before(touch->element);
    instruction_replace(touch->element, build_convert(&builder, element, touch->element->type));
  }
}
