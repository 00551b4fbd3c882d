#include "tuning/remarks.h"

#include <assert.h>

static void remark(const Nest *nest, const Position *position, DiagnosticCode code, const char *pattern, ...)
    PRINTF_LIKE(4);

static void remark(const Nest *nest, const Position *position, DiagnosticCode code, const char *pattern, ...) {
  const Program *program = nest->entry->function->program;
  /* The loops of our own primitives are nothing that a user can change. */
  if (!program->options.reports_loops || nest->is_silent || nest->entry->method->owner->assembly->is_library) return;
  va_list arguments;
  va_start(arguments, pattern);
  const char *message = text_format_list(nest->arena, pattern, arguments);
  va_end(arguments);
  diagnostics_report(program->universe->diagnostics, code, position ? position : nest->call->position,
                     text_format(nest->arena, "%s: %s", program->universe->flavor, message), NULL);
}

static const char *subject_of(const Nest *nest) {
  return nest->call->op == OP_PARALLEL_FOR ? "loop" : "kernel";
}

static const char *checks_text(Arena *arena, int count) {
  return text_format(arena, "%d check%s", count, count == 1 ? "" : "s");
}

void remark_untouched(const Nest *nest, const char *reason) {
  remark(nest, NULL, DIAGNOSTIC_NOT_TUNED, "this %s runs as written, since %s", subject_of(nest), reason);
}

void remark_checks(const Nest *nest, const Checks *checks) {
  if (checks->hoisted.count)
    remark(nest, NULL, DIAGNOSTIC_TUNED, "%s of %d made once, ahead of the %s",
           checks_text(nest->arena, checks->hoisted.count), checks->hoisted.count + checks->kept.count,
           subject_of(nest));
  FOR_EACH (check, checks->kept)
    if (!check->block->loop && nest->call->op == OP_PARALLEL_FOR)
      remark(nest, check->position, DIAGNOSTIC_NOT_TUNED,
             "a check stays in the loop, since it depends on data or on a condition");
}

void remark_names(const Nest *nest, const char *what, StringList names) {
  Text text = {.arena = nest->arena};
  Map seen = {0};
  FOR_EACH (name, names) {
    void **is_seen = map_place_text(nest->arena, &seen, name);
    if (!*is_seen) text_print(&text, "%s'%s'", text.length ? ", " : "", name);
    *is_seen = &seen;
  }
  if (names.count) remark(nest, NULL, DIAGNOSTIC_TUNED, "%s %s", what, text.bytes);
}

void remark_views(const Nest *nest, const Views *views) {
  StringList names[VIEW_KIND_COUNT] = {0};
  FOR_EACH (view, views->all)
    LIST_PUSH(nest->arena, names[view_is_stream(&view) ? VIEW_READ : view.kind],
              nest_name(nest, view.accesses.items[0]->element));
  remark_names(nest,
               views->width > 1 ? text_format(nest->arena, "each thread moves %d elements at once of", views->width)
                                : "each thread moves whole elements at once of",
               names[VIEW_READ]);
  const char *on_cpu = nest->function->program->target.is_gpu ? NULL : "each worker gathers atomic operations for";
  remark_names(nest, on_cpu ? on_cpu : "atomic operations are gathered in registers for", names[VIEW_TOTAL]);
  remark_names(nest, on_cpu ? on_cpu : "atomic operations are gathered in shared memory for", names[VIEW_BINS]);
  if (views->narrow_reason)
    remark(nest, NULL, DIAGNOSTIC_NOT_TUNED, "accesses are not widened, since %s", views->narrow_reason);
  if (views->atomic_reason)
    remark(nest, NULL, DIAGNOSTIC_NOT_TUNED, "an atomic operation is not gathered, since %s", views->atomic_reason);
}

void remark_batch(const Nest *nest, const Position *position, int rounds) {
  remark(nest, position, DIAGNOSTIC_TUNED, "the loads of %d rounds of this loop are under way together", rounds);
}

void remark_inner_loop(const Nest *nest, int hoisted, int deferred, int kept) {
  const Position *position = nest->header->last->position;
  Arena *arena = nest->arena;
  if (hoisted)
    remark(nest, position, DIAGNOSTIC_TUNED, "%s made once, ahead of this loop", checks_text(arena, hoisted));
  if (deferred)
    remark(nest, position, DIAGNOSTIC_TUNED, "%s put off until this loop ends", checks_text(arena, deferred));
  if (kept)
    remark(nest, position, DIAGNOSTIC_NOT_TUNED, "%s left in this loop, for depending on data or on a condition",
           checks_text(arena, kept));
}

void remark_tuned(const Nest *nest, const Position *position, const char *what) {
  remark(nest, position, DIAGNOSTIC_TUNED, "%s", what);
}

void remark_not_done(const Nest *nest, const char *what, const char *reason) {
  remark(nest, NULL, DIAGNOSTIC_NOT_TUNED, "%s, since %s", what, reason);
}

void remark_axes(const Nest *nest, AxisList axes, LoopMapping mapping) {
  assert(axes.count > 0);
  StringList names = {0};
  FOR_EACH (axis, axes) LIST_PUSH(nest->arena, names, axis_name(nest, &axis));
  if (axes.count > nest->tree.axis_count) remark_names(nest, "the nest is collapsed, and threads share", names);
  if (mapping == MAPPING_PATCHES)
    remark(nest, NULL, DIAGNOSTIC_TUNED, "threads take square patches, since it transposes");
  else
    remark(nest, NULL, DIAGNOSTIC_TUNED, "neighbouring threads take neighbouring values of '%s'", LIST_LAST(names));
}

void remark_shared_loop(const Nest *nest, const Loop *loop, int lanes, bool relays) {
  remark(nest, loop->header->last->position, DIAGNOSTIC_TUNED, "where it is long, %d lanes share this loop%s", lanes,
         relays ? ", and fold their terms in order" : "");
}
