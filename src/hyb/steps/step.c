#include "steps/step.h"

#include <stdio.h>

#include "base/programs.h"
#include "steps/cache.h"
#include "steps/depfile.h"
#include "steps/toolchain.h"

typedef struct {
  const Step *step;
  const char *record_path;
  const char *before; /* taken before the command starts, so that an edit made while it runs is not missed */
  int64_t started;
  const char *cache_key;
  int process;
} Run;

static const char *command_line(StringList command) {
  StringList words = {0};
  for (int i = 0; i < command.count; i++) LIST_ADD(&words, text_quote(command.items[i]));
  return list_join(words, " ");
}

static StringList declared_inputs(const Plan *plan, const Step *step) {
  StringList inputs = {0};
  LIST_ADD(&inputs, step->command.items[0]);
  list_add_list(&inputs, step->inputs);
  list_add_list(&inputs, toolchain_files(plan, step));
  return inputs;
}

static StringList discovered_inputs(const Step *step) {
  return step->depfile ? depfile_read(step->depfile) : (StringList){0};
}

/* Where a new header would change the step's result, though none of its inputs has changed. */
static StringList absent_headers(const Plan *plan, const Step *step) {
  StringList absent = {0};
  StringList paths = toolchain_shadowing_paths(plan, step, toolchain_own_headers(plan, step, discovered_inputs(step)));
  FOR_EACH (path, paths)
    if (!system_status(path).exists) LIST_ADD(&absent, path);
  return absent;
}

static const char *describe_run(const Plan *plan, const Run *run) {
  return string_format("%s%s%s%s", run->before, system_describe_files(discovered_inputs(run->step)),
                       system_describe_files(run->step->outputs), list_join(absent_headers(plan, run->step), "\n"));
}

static const char *log_path(const Step *step) {
  return step->show_output ? string_format("%s.log", step->outputs.items[0]) : NULL;
}

static void show_log(const Plan *plan, const Step *step, bool succeeded) {
  const char *output = step->show_output ? system_read(log_path(step)).bytes : NULL;
  if (output && *output) step->show_output(plan, step, output, succeeded);
}

/* If a header was saved meanwhile, nothing says which text went into the output, so the next build runs it again. */
static bool write_record(const Plan *plan, const Run *run) {
  const char *record = describe_run(plan, run);
  return system_any_changed(discovered_inputs(run->step), run->started) || system_write(run->record_path, record);
}

static bool start(const Plan *plan, const Step *step, Run *run) {
  run->step = step;
  run->record_path = string_format("%s.record", step->outputs.items[0]);
  run->before = string_format("%s%s\n%s", toolchain_environment(plan, step->command.items[0]),
                              command_line(step->command), system_describe_files(declared_inputs(plan, step)));
  const char *record = system_read(run->record_path).bytes;
  if (record && text_equal(record, describe_run(plan, run))) {
    if (plan->verbose) printf("hybridizer: %s: up to date\n", step->title);
    return true;
  }
  if (!system_write(run->record_path, "")) return false;
  run->started = system_status(run->record_path).changed;
  run->cache_key = step->is_cached ? cache_key(plan, step) : NULL;
  if (run->cache_key && cache_restore(plan, step, run->cache_key, log_path(step))) {
    if (plan->verbose) printf("hybridizer: %s: taken from the cache\n", step->title);
    show_log(plan, step, true);
    return write_record(plan, run);
  }
  if (plan->verbose) printf("hybridizer: %s\n  %s\n", step->title, command_line(step->command));
  run->process = step->start ? step->start(plan, step) : system_start(step->command, log_path(step));
  return run->process != 0;
}

static bool finish(const Plan *plan, const Run *run) {
  const Step *step = run->step;
  bool succeeded = system_finish(run->process, step->command.items[0]);
  show_log(plan, step, succeeded);
  /* On a full disk the compiler could not write its message either. */
  if (!succeeded)
    return report_error("%s: failed to %s%s", plan->name, step->title,
                        system_is_nearly_full(".") ? "; no space is left on the device" : "");
  return (!step->complete || step->complete(step->outputs.items[0])) &&
         (!run->cache_key || cache_store(plan, step, run->cache_key, log_path(step), run->started)) &&
         write_record(plan, run);
}

static void note_inputs(Build *build, StringList paths) {
  const char *work_directory = string_format("%s/", system_resolve("."));
  for (int i = 0; i < paths.count; i++) {
    const char *path = paths.items[i];
    const char *resolved = system_resolve(path);
    /* An absolute path stays as it is spelt, since that is how the build tool knows a file that it generates. */
    if (system_is_absolute(resolved) && !text_starts_with(resolved, work_directory))
      LIST_ADD(&build->inputs, system_is_absolute(path) ? path : resolved);
  }
}

bool steps_run(Build *build, const Step *steps, int count) {
  Run *runs = memory_allocate((size_t)count * sizeof *runs);
  bool succeeded = true;
  for (int i = 0; i < count && succeeded; i++) succeeded = start(&build->plan, &steps[i], &runs[i]);
  for (int i = 0; i < count; i++) {
    if (runs[i].process && !finish(&build->plan, &runs[i])) succeeded = false;
    note_inputs(build, declared_inputs(&build->plan, &steps[i]));
    note_inputs(build, discovered_inputs(&steps[i]));
    StringList absent = absent_headers(&build->plan, &steps[i]);
    FOR_EACH (path, absent)
      LIST_ADD(&build->absent_headers,
               system_is_absolute(path) ? path : string_format("%s/%s", build->plan.work_directory, path));
  }
  return succeeded;
}
