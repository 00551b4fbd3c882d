#include "world/publication.h"

#include "analysis/call_graph.h"
#include "analysis/effects.h"
#include "analysis/points_to.h"
#include "ir/control.h"
#include "ir/graph.h"
#include "types/attributes.h"
#include "types/types.h"

typedef enum { PUBLISHES_NOT, PUBLISHES_ONCE, PUBLISHES_ANY_TIME } Publishing;

typedef struct {
  Arena *arena;
  Map stores; /* the set of those that may publish; with itself as second key, of those that only replace null */
  InstructionList volatiles, first_reads;
} Publication;

typedef struct {
  Publication *publication;
  bool has_blocks;
  PointsTo points_to;
  Map visited;
  LIST(const Frame *) frames; /* that several threads run at once */
  PlaceCover filled, replaced;
} PublicationSurvey;

static bool is_behind_null_test(const Instruction *store) {
  const Instruction *place = OPERAND(store, 0);
  for (const Block *block = store->block; block->dominator && block->dominator != block; block = block->dominator) {
    const Instruction *branch = block->dominator->last, *test = branch->op == OP_BRANCH ? OPERAND(branch, 0) : NULL;
    if (!test || !opcode_is(test->op, CLASS_EQUALITY) || !instruction_is_zero(OPERAND(test, 1)) ||
        SUCCESSOR(branch->block, test->op != OP_EQUAL) != block || block->predecessors.count > 1)
      continue;
    const Instruction *load = instruction_strip_casts(OPERAND(test, 0));
    if (load->op == OP_LOAD && OPERAND(load, 0)->type == place->type && OPERAND(load, 0)->field == place->field)
      return true;
  }
  return false;
}

static Publishing publishing_of(Instruction *store) {
  if (store->op != OP_STORE || !type_is_nullable_reference(OPERAND(store, 1)->type) ||
      instruction_is_private_access(store))
    return PUBLISHES_NOT;
  /* Array.Resize has such a test. */
  bool may_fill = !store->block->function->is_library || OPERAND(store, 0)->op != OP_PARAMETER;
  if (may_fill && is_behind_null_test(store)) return PUBLISHES_ONCE;
  const Instruction *place = OPERAND(store, 0);
  bool is_concurrent = place->op == OP_FIELD &&
                       type_is(place->field->owner, "System.Collections.Concurrent.ConcurrentDictionary`2+Node");
  return store->flags & FLAG_VOLATILE || place->op == OP_STATIC || is_concurrent ? PUBLISHES_ANY_TIME : PUBLISHES_NOT;
}

static void visit(PublicationSurvey *survey, const Frame *frame) {
  Arena *arena = survey->publication->arena;
  if (!frame || !map_add_pair(arena, &survey->visited, frame, NULL)) return;
  if (frame->loop || survey->has_blocks) LIST_PUSH(arena, survey->frames, frame);
  FOR_EACH_IN_FUNCTION (call, frame->function)
    if (instruction_is_call(call)) visit(survey, points_to_callee(&survey->points_to, frame, call));
}

static bool is_shared(const Frame *frame, const Place *place) {
  const Field *field = place->field;
  if (field && field->token && attributes_of_field(field, "System.ThreadStaticAttribute").count) return false;
  return place_is_host(place) || (frame->loop && place->origin->loop != frame->loop);
}

static void note_store(PublicationSurvey *survey, const Frame *frame, Instruction *store) {
  Publication *publication = survey->publication;
  PlaceCover *cover = map_get_pair(&publication->stores, store, store) ? &survey->filled : &survey->replaced;
  FOR_EACH (place, frame->values[OPERAND(store, 0)->id]) {
    if (!is_shared(frame, place)) continue;
    LIST_PUSH(publication->arena, publication->volatiles, store);
    if (OPERAND(store, 1)->type->kind != TYPE_CLASS) place_cover_add(publication->arena, cover, place);
  }
}

static void note_load(PublicationSurvey *survey, const Frame *frame, Instruction *load) {
  Publication *publication = survey->publication;
  FOR_EACH (place, frame->values[OPERAND(load, 0)->id]) {
    bool is_filled = place_cover_overlaps(&survey->filled, place);
    if (place_cover_overlaps(&survey->replaced, place) || (is_filled && load->type->rank != 1))
      LIST_PUSH(publication->arena, publication->volatiles, load);
    else if (is_filled)
      LIST_PUSH(publication->arena, publication->first_reads, load);
  }
}

static void survey_kernel(Publication *publication, const EntryPoint *entry) {
  bool has_blocks = entry->mode == HYB_MODE_BLOCKS, may_publish = false;
  FunctionList functions = call_graph_from(publication->arena, entry->function);
  FOR_EACH (function, functions) may_publish |= map_get_pair(&publication->stores, function, NULL) != NULL;
  if (!may_publish || !(has_blocks || entry->function->effects & EFFECT_LOOP)) return;
  Arena *frames = arena_open_scratch(entry->function->arena);
  PublicationSurvey survey = {publication, has_blocks, .points_to = points_to_solve(frames, entry->function)};
  visit(&survey, survey.points_to.kernel);
  FOR_EACH (frame, survey.frames) {
    FOR_EACH_IN_FUNCTION (store, frame->function)
      if (store->op == OP_STORE && map_get_pair(&publication->stores, store, NULL)) note_store(&survey, frame, store);
  }
  FOR_EACH (frame, survey.frames) {
    FOR_EACH_IN_FUNCTION (load, frame->function)
      if (load->op == OP_LOAD && (load->type->kind == TYPE_ARRAY || load->type->kind == TYPE_DELEGATE))
        note_load(&survey, frame, load);
  }
  arena_close_scratch(frames);
}

/* Half of a store over null is null, or has the length 0. */
static void read_again_if_empty(Instruction *load) {
  Builder builder = builder_before(load);
  Instruction *first = build_load(&builder, OPERAND(load, 0));
  Instruction *length = build(&builder, OP_LENGTH, builder.universe->int32, first, NULL);
  Instruction *is_empty = build_compare(&builder, OP_EQUAL, length, build_int32(&builder, 0));
  is_empty = build(&builder, OP_OR, is_empty->type, is_empty, build_is_null(&builder, first));
  Block *rest = build_split(&builder), *after = build_if(&builder, is_empty);
  Instruction *second = build_load(&builder, OPERAND(load, 0));
  second->flags |= FLAG_VOLATILE;
  build_end(&builder, after);
  Instruction *whole = build(&builder, OP_PHI, load->type, NULL, NULL);
  FOR_EACH (way, after->predecessors) build_add_operand(&builder, whole, way == second->block ? second : first);
  build_end(&builder, rest);
  instruction_replace(load, whole);
  function_order_blocks(builder.function);
  function_find_users(builder.function);
}

void publication_order(Program *program) {
  Publication publication = {.arena = arena_open_scratch(program->arena)};
  FOR_EACH (function, program->reached) {
    function_find_dominators(function);
    FOR_EACH_IN_FUNCTION (store, function) {
      Publishing publishing = publishing_of(store);
      if (publishing == PUBLISHES_NOT) continue;
      map_add_pair(publication.arena, &publication.stores, function, NULL);
      map_add_pair(publication.arena, &publication.stores, store, NULL);
      if (publishing == PUBLISHES_ONCE) map_add_pair(publication.arena, &publication.stores, store, store);
    }
  }
  FOR_EACH (entry, program->entry_points) survey_kernel(&publication, entry);
  FOR_EACH (access, publication.volatiles) access->flags |= FLAG_VOLATILE;
  FOR_EACH (load, publication.first_reads)
    if (!load->replacement && !(load->flags & FLAG_VOLATILE)) read_again_if_empty(load);
  if (publication.volatiles.count) effects_solve(program);
  arena_close_scratch(publication.arena);
}
