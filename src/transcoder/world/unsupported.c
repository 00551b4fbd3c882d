#include "world/unsupported.h"

#include "analysis/effects.h"
#include "ir/builder.h"
#include "passes/refusals.h"
#include "world/closing.h"
#include "world/dispatch.h"
#include "world/hashes.h"
#include "world/unavoidable.h"

/* A function, and what the calls that lead to it say of it. */
typedef struct {
  const Function *function;
  const Instruction *users_call; /* the last that has a C# line */
  bool is_speculative;           /* see dispatch_is_speculative */
  bool is_case;                  /* of a dispatcher in .NET's code, which has one for classes that never come to it */
} Visit;

typedef struct {
  Arena *arena;
  LIST(Visit) queue;
  Map seen;
} Walk;

static bool has_line(const Instruction *instruction) {
  return instruction->position && instruction->position->line;
}

static void add_visit(Walk *walk, Visit visit) {
  const uintptr_t key[] = {(uintptr_t)visit.function, visit.is_speculative, visit.is_case};
  void **seen = map_place(walk->arena, &walk->seen, key, sizeof key);
  if (!*seen) LIST_PUSH(walk->arena, walk->queue, visit);
  *seen = walk;
}

static void add_callee(Walk *walk, Visit from, const Instruction *call) {
  const Function *callee = call->callee;
  bool is_case = callee->is_library && (from.is_case || from.function->kind != FUNCTION_METHOD);
  add_visit(walk, (Visit){callee, has_line(call) || !from.users_call ? call : from.users_call,
                          from.is_speculative || dispatch_is_speculative(call), is_case});
}

/* hashes.c refuses with the warning's own code, having seen that a kernel takes such a table. */
static bool deserves_warning(Visit visit, const Instruction *refusal) {
  if (visit.is_case || visit.function->kind != FUNCTION_METHOD) return false;
  return !visit.is_speculative || refusal->integer == DIAGNOSTIC_PARTIAL;
}

static void warn(const Function *kernel, Visit visit, const Instruction *refusal) {
  const Instruction *site = has_line(refusal) || !visit.users_call ? refusal : visit.users_call;
  const Function *called = site->via ? site->via : site->callee;
  const char *path =
      called ? text_format(kernel->arena, "if '%s' takes a path on which", called->name) : "if it comes here:";
  diagnostics_report(kernel->program->universe->diagnostics, DIAGNOSTIC_PARTIAL, site->position,
                     text_format(kernel->arena, "kernel '%s' throws %s %s", kernel->name, path, refusal->text), NULL);
}

/* Of the refusal that is the fewest calls away. */
static void warn_once(const EntryPoint *entry) {
  const Function *kernel = entry->function;
  void **has_warned = map_place_pair(kernel->arena, &kernel->program->reported, entry->method, NULL);
  Walk walk = {.arena = arena_open_scratch(kernel->arena)};
  add_visit(&walk, (Visit){.function = kernel});
  for (int i = 0; i < walk.queue.count && !*has_warned; i++) {
    Visit visit = walk.queue.items[i];
    FOR_EACH_IN_FUNCTION (instruction, visit.function) {
      if (instruction_is_call(instruction)) add_callee(&walk, visit, instruction);
      if (*has_warned || instruction->op != OP_UNSUPPORTED || !deserves_warning(visit, instruction)) continue;
      warn(kernel, visit, instruction);
      *has_warned = instruction;
    }
  }
  arena_close_scratch(walk.arena);
}

/* Only a literal has a C string; any other is an object of UTF-16. */
static void refuse_native_strings(Function *function) {
  FOR_EACH_IN_FUNCTION (native, function) {
    if (!instruction_is_foreign(native)) continue;
    Builder builder = builder_before(native);
    FOR_EACH (operand, native->operands)
      if (operand->type == builder.universe->string && operand->op != OP_STRING && !instruction_is_zero(operand))
        build_unsupported(&builder, NULL, DIAGNOSTIC_CONSTRUCT,
                          "a string for the native function '%s' must be a literal, written in the call", native->text);
  }
}

static const char *message_of(const Function *function, const Instruction *refusal) {
  if (refusal->via)
    return text_format(function->arena, "'%s' took a path on which %s.", refusal->via->name, refusal->text);
  if (!refusal->position)
    return text_format(function->arena, "A method of .NET took a path on which %s.", refusal->text);
  return text_format(function->arena, "The kernel came to code that it cannot run (%s): %s.",
                     diagnostic_table[refusal->integer].code, refusal->text);
}

static void throw_at_refusals(Function *function) {
  FOR_EACH_BLOCK (block, function) {
    Instruction *refusal = block->last->previous;
    if (!refusal || refusal->op != OP_UNSUPPORTED) continue;
    Builder builder = builder_at_end(block);
    builder.position = refusal->position;
    block_remove_terminator(block);
    instruction_remove(refusal);
    build_refusal(&builder, message_of(function, refusal));
  }
}

static bool has_refusals(const Program *program) {
  FOR_EACH (function, program->reached)
    if (function_has(function, OP_UNSUPPORTED)) return true;
  return false;
}

static void settle_refusals(Program *program, Map refused) {
  if (!has_refusals(program)) return;
  FOR_EACH (function, program->reached) cut_at_refusals(function);
  world_list_reached(program);
  FOR_EACH (entry, program->entry_points)
    if (!map_get_pair(&refused, entry->function, NULL)) warn_once(entry);
  FOR_EACH (function, program->reached) throw_at_refusals(function);
}

void unsupported_report(Program *program) {
  Arena *scratch = arena_open_scratch(program->arena);
  FOR_EACH (function, program->reached)
    if (!function->is_library) refuse_native_strings(function);
  Map refused = unavoidable_report(program, scratch);
  hashes_guard(program);
  settle_refusals(program, refused);
  arena_close_scratch(scratch);
}

void unsupported_add(const Function *function, Opcode op, const Position *position, DiagnosticCode code,
                     const char *message) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction->op != op || instruction->position != position) continue;
    Builder builder = builder_before(instruction);
    build_unsupported(&builder, NULL, code, "%s", message)->via = NULL;
  }
}

void unsupported_report_added(Program *program) {
  if (!has_refusals(program)) return;
  Arena *scratch = arena_open_scratch(program->arena);
  settle_refusals(program, unavoidable_report(program, scratch));
  effects_solve(program);
  arena_close_scratch(scratch);
}
