#include "world/unavoidable.h"

#include "ir/graph.h"
#include "world/dispatch.h"
#include "world/report.h"

typedef struct {
  Arena *arena;
  Map verdicts; /* from a function to itself if it is refused, else to the search */
  Map reported;
} Search;

static bool is_refused(Search *search, Function *function);

static bool stops_path(Search *search, const Instruction *instruction) {
  if (instruction->op == OP_UNSUPPORTED) return true;
  return (instruction->op == OP_CALL || instruction->op == OP_PARALLEL_FOR) &&
         is_refused(search, instruction->callee) && !dispatch_is_speculative(instruction);
}

/* The importer gives up on a block that it cannot read to its end, which may well have returned. */
static bool may_return(const Block *block) {
  const Instruction *before = block->last->previous;
  return block->last->op == OP_RETURN || (block->last->op == OP_UNREACHABLE && before && before->op == OP_UNSUPPORTED);
}

/* A loop that retries an atomic operation has done its work by the time of its test. */
static bool counts_as_running(const Block *header) {
  const Method *method = header->function->method;
  FOR_EACH_INSTRUCTION (instruction, header)
    if (instruction_is_interlocked(instruction)) return false;
  return !method || !method->owner->assembly->is_framework;
}

static bool can_take_edge(const Block *from, const Block *to, const bool *is_passed) {
  if (!is_passed[from->index]) return false;
  if (from->loop != from || block_is_in_loop(to, from) || !counts_as_running(from)) return true;
  FOR_EACH (latch, from->predecessors)
    if (block_is_in_loop(latch, from) && is_passed[latch->index]) return true;
  return false;
}

/* Whether a path leads through the function without a block that is closed. */
static bool has_way_through(Arena *arena, const Function *function, const bool *is_closed) {
  Arena *scratch = arena_open_scratch(arena);
  bool *is_passed = NEW_ARRAY(scratch, bool, function->blocks.count), returns = false, is_through = false;
  FOR_EACH_BLOCK (block, function) returns |= may_return(block);
  is_passed[0] = !is_closed[0];
  for (bool changed = true; changed && !is_through;) {
    changed = false;
    FOR_EACH_BLOCK (block, function) {
      FOR_EACH (predecessor, block->predecessors)
        if (!is_passed[block_index] && !is_closed[block_index] && can_take_edge(predecessor, block, is_passed))
          changed = is_passed[block_index] = true;
      is_through |= is_passed[block_index] && (returns ? may_return(block) : !block->successors.count);
    }
  }
  arena_close_scratch(scratch);
  return is_through;
}

/* For each block, whether it stops a path; null if none does. */
static bool *find_stops(Search *search, Function *function) {
  bool *stops = NULL;
  function_find_loops(function);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!stops_path(search, instruction)) continue;
    if (!stops) stops = NEW_ARRAY(search->arena, bool, function->blocks.count);
    stops[instruction->block->index] = true;
  }
  return stops;
}

/* The function as it was before its cuts, if that is refused. A specialised copy was made after them. */
static Function *refused_when_uncut(Search *search, const Function *function) {
  bool has_original = function->kind == FUNCTION_METHOD && function->method;
  Function *uncut = has_original ? program_function(function->program, function->method)->uncut : NULL;
  if (!uncut) uncut = function->uncut;
  return uncut && is_refused(search, uncut) ? uncut : NULL;
}

static bool is_refused(Search *search, Function *function) {
  void **verdict = map_place_pair(search->arena, &search->verdicts, function, NULL);
  if (*verdict) return *verdict == function;
  *verdict = search;
  const bool *stops = function->blocks.count ? find_stops(search, function) : NULL;
  /* A cut may have taken a loop apart. */
  if (stops && (!has_way_through(search->arena, function, stops) || refused_when_uncut(search, function)))
    *verdict = function;
  return *verdict == function;
}

/* Of the blocks that stop a path, those that no path avoids; or all, if only together they leave no way. */
static const bool *find_culprits(Search *search, Function *function) {
  const bool *stops = find_stops(search, function);
  bool *culprits = NEW_ARRAY(search->arena, bool, function->blocks.count);
  bool *is_closed = NEW_ARRAY(search->arena, bool, function->blocks.count), has_culprit = false;
  for (int i = 0; i < function->blocks.count; i++) {
    is_closed[i] = true;
    culprits[i] = stops[i] && !has_way_through(search->arena, function, is_closed);
    has_culprit |= culprits[i];
    is_closed[i] = false;
  }
  return has_culprit ? culprits : stops;
}

static void report_refusal(const Function *function, const Instruction *refusal, const Instruction *users_call) {
  const Instruction *site = function->is_library && users_call ? users_call : refusal;
  const Function *called = site->via ? site->via : site->callee;
  if (called)
    report_in(function, site->position, DIAGNOSTIC_LIBRARY, "'%s' cannot run in a kernel: %s", called->name,
              refusal->text);
  else
    report_in(function, site->position, (DiagnosticCode)refusal->integer, "%s", refusal->text);
}

static void report_function(Search *search, Function *function, const Instruction *users_call) {
  if (!map_add_pair(search->arena, &search->reported, function, function->is_library ? users_call : NULL)) return;
  /* One run reports every error, also those behind the first. */
  Function *whole = refused_when_uncut(search, function);
  if (!whole) whole = function;
  const bool *culprits = find_culprits(search, whole);
  FOR_EACH_IN_FUNCTION (instruction, whole) {
    if (!culprits[instruction->block->index] || !stops_path(search, instruction)) continue;
    if (instruction->op == OP_UNSUPPORTED) {
      report_refusal(function, instruction, users_call);
      continue;
    }
    Function *callee = instruction->callee;
    if (map_get_pair(&search->reported, callee, NULL)) continue;
    callee->caller = function;
    callee->call = instruction;
    report_function(search, callee, function->is_library ? users_call : instruction);
  }
}

Map unavoidable_report(Program *program, Arena *scratch) {
  Search search = {.arena = scratch};
  Map refused = {0};
  FOR_EACH (entry, program->entry_points) {
    /* That one gets the warning of a path that may not run. */
    if (entry->doubt == DOUBT_PASSED_ON || !is_refused(&search, entry->function)) continue;
    map_add_pair(scratch, &refused, entry->function, NULL);
    entry->function->caller = NULL;
    if (entry->doubt == DOUBT_NONE) report_function(&search, entry->function, NULL);
  }
  return refused;
}
