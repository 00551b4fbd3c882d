#include "world/polls.h"

#include "analysis/call_graph.h"
#include "analysis/effects.h"
#include "analysis/points_to.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "types/types.h"

#include <hybridizer/launch.h>
#include <string.h>

enum { MOST_DEPTH = 12 };

/* A frame, with the calls that lead to it. */
typedef struct Path Path;
struct Path {
  const Frame *frame;
  const Instruction *call;
  const Path *caller;
};

typedef struct {
  const Path *path;
  const Instruction *read;
} Poll;

typedef struct {
  Block *header;
  const Position *position; /* of a poll of the host's data; null if it has none */
  HybWatch limit;           /* the most lenient over its polls, in all kernels */
} PollingLoop;

typedef LIST(PollingLoop) PollingLoops;

typedef struct {
  Arena *arena;
  EntryPoint *entry;
  PointsTo points_to;
  Map visited;
  LIST(Poll) polls;
  PlaceCover written;
  bool signals; /* it stores a flag of the host's, which the host may wait for before it answers */
} PollSurvey;

/* As CompareExchange(ref x, 0, 0) and Add(ref x, 0) do. */
static bool leaves_value(const Instruction *atomic) {
  AtomicOperator update = instruction_atomic_operator(atomic);
  if (update == ATOMIC_COMPARE_EXCHANGE) return instructions_are_same(OPERAND(atomic, 1), OPERAND(atomic, 2));
  return (update == ATOMIC_ADD || update == ATOMIC_OR) && instruction_is_zero(LIST_LAST(atomic->operands));
}

/* A retried update differs from a wait in that it expects what it has just read. */
static bool may_poll(const Instruction *read) {
  if (read->op == OP_LOAD) return read->flags & FLAG_VOLATILE;
  if (!instruction_is_interlocked(read) || !read->users.count) return false;
  return leaves_value(read) || (instruction_is_exchange(read) && LIST_LAST(read->operands)->op == OP_CONSTANT);
}

static PlaceSet places_of(const Frame *frame, const Instruction *access) {
  return frame->values[(access->op == OP_NATIVE ? access : OPERAND(access, 0))->id];
}

static void note_write(PollSurvey *survey, const Frame *frame, const Instruction *write) {
  bool is_atomic = instruction_is_interlocked(write);
  if (is_atomic && leaves_value(write)) return;
  PlaceSet places = places_of(frame, write);
  FOR_EACH (place, places) {
    if (!place_is_host(place)) continue;
    place_cover_add(survey->arena, &survey->written, place);
    survey->signals |=
        write->flags & FLAG_VOLATILE || (is_atomic && instruction_is_exchange(write) && !write->users.count);
  }
}

static void visit(PollSurvey *survey, Path found) {
  if (!found.frame || !map_add_pair(survey->arena, &survey->visited, found.frame, NULL)) return;
  Path *path = NEW(survey->arena, Path);
  *path = found;
  FOR_EACH_IN_FUNCTION (instruction, path->frame->function) {
    if (may_poll(instruction)) LIST_PUSH(survey->arena, survey->polls, ((Poll){path, instruction}));
    if (instruction->op == OP_STORE ||
        (instruction->op == OP_NATIVE && instruction_effects(instruction) & EFFECT_WRITES))
      note_write(survey, path->frame, instruction);
    if (instruction_is_call(instruction))
      visit(survey, (Path){points_to_callee(&survey->points_to, path->frame, instruction), instruction, path});
  }
}

/* Whether an address may differ between the iterations of `header`, or with null, of a parallel loop. */
static bool varies(const Path *path, const Instruction *value, const Block *header, int depth) {
  if (header && path->frame->function == header->function && (!value->block || !block_is_in_loop(value->block, header)))
    return false;
  if (depth == MOST_DEPTH || value->op == OP_PHI || value->op == OP_NATIVE) return true;
  if (value->op == OP_PARAMETER && path->call) {
    int operand = instruction_first_argument(path->call) + (int)value->integer;
    return operand >= path->call->operands.count ||
           varies(path->caller, OPERAND(path->call, operand), header, depth + 1);
  }
  FOR_EACH (operand, value->operands)
    if (varies(path, operand, header, depth + 1)) return true;
  return false;
}

static bool steers(const Instruction *value, int depth) {
  FOR_EACH (user, value->users) {
    if (instruction_is_terminator(user)) return true;
    if (depth < MOST_DEPTH / 2 && user->op != OP_STORE && steers(user, depth + 1)) return true;
  }
  return false;
}

/* Null unless a load or store is inside an element at a constant index. */
static const Instruction *constant_element(const Instruction *access) {
  if (access->op != OP_LOAD && access->op != OP_STORE) return NULL;
  const Instruction *address = OPERAND(access, 0);
  while (address->op == OP_CONVERT || (address->op == OP_FIELD && address->field->owner->kind != TYPE_CLASS))
    address = OPERAND(address, 0);
  bool is_constant =
      address->op == OP_ELEMENT && address->operands.count == 2 && OPERAND(address, 1)->op == OP_CONSTANT;
  return is_constant ? address : NULL;
}

/* As where a kernel reports in one element of an array and polls the next. */
static bool are_other_elements(const Instruction *first, const Instruction *second) {
  const Instruction *one = constant_element(first), *other = constant_element(second);
  return one && other && OPERAND(one, 1)->integer != OPERAND(other, 1)->integer;
}

static bool writes_besides(const Block *header, const Instruction *read) {
  FOR_EACH_IN_FUNCTION (instruction, header->function)
    if (instruction != read && instruction_effects(instruction) & EFFECT_WRITES &&
        block_is_in_loop(instruction->block, header) && !are_other_elements(instruction, read))
      return true;
  return false;
}

static bool is_only_way_out(const Block *header, const Instruction *read) {
  FOR_EACH_BLOCK (block, header->function) {
    FOR_EACH (target, block->successors) {
      if (!block_is_in_loop(block, header) || block_is_in_loop(target, header) || target->last->op == OP_THROW)
        continue;
      const Instruction *test = OPERAND(block->last, 0);
      while (test->op == OP_CONVERT || (instruction_is_comparison(test) && OPERAND(test, 1)->op == OP_CONSTANT))
        test = OPERAND(test, 0);
      if (test != read) return false;
    }
  }
  return true;
}

/* The kernel shares memory with the host through pointers, and on the CPU through arrays too. */
static bool is_copied(const Place *place, bool is_gpu) {
  if (!place_is_host(place) || place->origin->kind == ORIGIN_ADDRESS) return false;
  return place->field || (is_gpu && (place->element || place->origin->instruction->type->kind == TYPE_REFERENCE));
}

/* .NET's own classes have volatile fields that they never wait for. Volatile.Read only does what its caller asks. */
static bool is_users(const Poll *poll) {
  const Method *inlined = poll->read->via ? poll->read->via->method : NULL;
  bool is_dotnets =
      inlined && inlined->owner->assembly->is_framework && !type_is(inlined->owner, "System.Threading.Volatile");
  return !poll->path->frame->function->is_library && !is_dotnets;
}

static HybWatch limit_of(const PollSurvey *survey, const Poll *poll, const Block *header) {
  const Frame *frame = poll->path->frame;
  bool is_gpu = frame->function->program->target.is_gpu;
  bool is_alone = !frame->loop && survey->entry->mode != HYB_MODE_BLOCKS && !writes_besides(header, poll->read);
  bool needs_host = is_users(poll) && steers(poll->read, 0) && !varies(poll->path, OPERAND(poll->read, 0), header, 0);
  PlaceSet places = places_of(frame, poll->read);
  FOR_EACH (place, places)
    needs_host &= is_copied(place, is_gpu) && (is_alone || !place_cover_overlaps(&survey->written, place));
  if (!needs_host || !places.count) return HYB_WATCH_CHANGED;
  return survey->signals || is_only_way_out(header, poll->read) ? HYB_WATCH_UNCHANGED : HYB_WATCH_BLIND;
}

static void add_loop(Arena *arena, PollingLoops *loops, PollingLoop found) {
  for (PollingLoop *loop = loops->items; loop < loops->items + loops->count; loop++) {
    if (loop->header != found.header) continue;
    if (found.limit > loop->limit) loop->limit = found.limit;
    if (!loop->position) loop->position = found.position;
    return;
  }
  LIST_PUSH(arena, *loops, found);
}

static void examine(PollSurvey *survey, const Poll *poll, PollingLoops *loops) {
  EntryPoint *entry = survey->entry;
  const Position *position = poll->read->position;
  Block *header = poll->read->block->loop;
  bool is_parallel = entry->mode == HYB_MODE_BLOCKS;
  for (const Path *path = poll->path; path->call; path = path->caller) {
    is_parallel |= path->call->op == OP_PARALLEL_FOR;
    if (!header) header = path->call->block->loop;
    if (!position) position = path->call->position;
  }
  if (!position) position = entry->function->position;
  if ((!header && !is_parallel) || (poll->read->op != OP_LOAD && varies(poll->path, OPERAND(poll->read, 0), header, 0)))
    return;
  bool reads_host = false;
  PlaceSet places = places_of(poll->path->frame, poll->read);
  FOR_EACH (place, places) {
    if (!place_is_host(place)) continue;
    reads_host = true;
    LIST_PUSH(entry->function->arena, entry->polls, ((HostWrite){"", place->field, place->element, position}));
  }
  if (header)
    add_loop(entry->function->arena, loops,
             (PollingLoop){header, reads_host ? position : NULL, limit_of(survey, poll, header)});
}

static bool has_polls(Arena *scratch, Function *kernel) {
  FunctionList functions = call_graph_from(scratch, kernel);
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (may_poll(instruction)) return true;
  }
  return false;
}

static void add_checks(const PollingLoop *loop) {
  Block *header = loop->header;
  FOR_EACH (latch, header->predecessors) {
    if (!block_is_in_loop(latch, header)) continue;
    Builder builder = builder_before(latch->last);
    builder.position = loop->position;
    build_intrinsic(&builder, INTRINSIC_CHECK_POLLING, NULL, OPERANDS(build_int32(&builder, loop->limit)));
  }
  function_find_users(header->function);
}

void polls_guard(Program *program) {
  PollingLoops loops = {0};
  FOR_EACH (entry, program->entry_points) {
    Arena *scratch = arena_open_scratch(entry->function->arena);
    if (has_polls(scratch, entry->function)) {
      PollSurvey survey = {scratch, entry, .points_to = points_to_solve(scratch, entry->function)};
      visit(&survey, (Path){.frame = survey.points_to.kernel});
      FOR_EACH (poll, survey.polls) examine(&survey, &poll, &loops);
    }
    arena_close_scratch(scratch);
  }
  FOR_EACH (loop, loops)
    if (loop.position) add_checks(&loop);
  if (loops.count) effects_solve(program);
}
