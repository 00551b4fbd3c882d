#include "transcoder.h"
#include "system/memory.h"

#include "ir/exceptions.h"
#include "ir/observe.h"
#include "outputs.h"
#include "pass_table.h"
#include "passes/pipeline.h"
#include "text_program.h"
#include "types/framework.h"
#include "types/universe.h"
#include "world/entry_points.h"
#include "world/inline_kernels.h"

#include <errno.h>
#include <string.h>

/* Walks over the graphs of very long methods recurse deeply. Untouched stack costs nothing. */
#define STACK_BYTES ((size_t)512 << 20)

typedef struct {
  const TranscoderOptions *options;
  Diagnostics *diagnostics;
  Arena *lasting; /* the caller's */
  Arena arena;    /* of one flavor */
  Arena attempt;  /* of its program, which handlers may make it translate again */
  Universe universe;
  Outputs outputs;
  StringList logged_types;
  bool is_text_program;
} Run;

static bool is_our_library(const char *path) {
  return text_equal(system_file_name(path), OUR_NAMESPACE ".dll");
}

static const char *main_input(StringList inputs) {
  FOR_EACH (input, inputs)
    if (!is_our_library(input)) return input;
  return inputs.items[0];
}

/* Named after the file, so that old outputs can be removed even when it cannot be read. */
static const char *satellite_name(Arena *arena, StringList inputs) {
  const char *name = system_file_name(main_input(inputs)), *dot = strrchr(name, '.');
  return text_copy(arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

/* Returns the assembly that the satellite is named after. */
static Assembly *load_inputs(Run *run) {
  const TranscoderOptions *options = run->options;
  Universe *universe = &run->universe;
  FOR_EACH (input, options->inputs)
    LIST_PUSH(&run->arena, universe->directories, system_directory_of(&run->arena, input));
  LIST_PUSH(&run->arena, universe->directories, system_directory_of(&run->arena, options->kernel_library));
  universe_open(universe, options->kernel_library);
  Assembly *main = NULL;
  FOR_EACH (input, options->inputs) {
    Assembly *assembly = universe_load(universe, input);
    if (!main && !is_our_library(input)) main = assembly;
  }
  /* Its user can do nothing about a package that has no PDB. */
  FOR_EACH (package, options->packages) universe_load(universe, package)->pdb_problem = NULL;
  return main;
}

static void find_entry_points(Run *run, Program *program, int input_count) {
  Universe *universe = &run->universe;
  HostCode *host = program->host;
  for (int i = 0; i < input_count; i++)
    if (!universe->assemblies.items[i]->is_library) entry_points_find(program, host, universe->assemblies.items[i]);
  entry_points_add_inline(program, host);
  entry_points_add_primitives(program, host);
  /* A package may have only generic kernels, of which the program uses none. */
  bool may_be_empty = run->options->packages.count || inline_kernels_are_launched(universe);
  if (!program->entry_points.count && !may_be_empty && !run->diagnostics->error_count)
    diagnostics_fail(run->diagnostics, DIAGNOSTIC_NO_ENTRY_POINT,
                     program->assembly ? program->assembly->image.file.path : NULL, "there is no entry point for %s",
                     universe->flavor);
}

static void translate(Run *run, const char *flavor) {
  const TranscoderOptions *options = run->options;
  run->universe = (Universe){.arena = &run->arena,
                             .diagnostics = run->diagnostics,
                             .flavor = flavor,
                             .framework_directory = options->framework_directory,
                             .builtins_files = options->builtins_files};
  if (!options->framework_directory)
    run->universe.framework_directory = framework_find(run->diagnostics, main_input(options->inputs));
  HostCode host;
  HandlerNeeds needs = {0};
  Program start = {.universe = &run->universe,
                   .handler_needs = &needs,
                   .arena = &run->attempt,
                   .target = target_of(flavor_find(flavor)),
                   .options = options->kernels,
                   .passes = pass_table,
                   .host = &host,
                   .missing_dotnet = options->missing_dotnet,
                   .prepare = pipeline_prepare};
  if (run->is_text_program) start.options = (KernelOptions)DEFAULT_KERNEL_OPTIONS;
  start.options.skips_tuning |= run->is_text_program;
  start.options.is_debuggable &= start.target.can_show_locals;
  start.assembly = load_inputs(run);
  int input_count = run->universe.assemblies.count;
  Program program;
  bool is_complete = false;
  do {
    arena_free(&run->attempt);
    program = start;
    /* Its searches give each find only once. */
    host = (HostCode){.universe = &run->universe, .is_whole = start.assembly && start.assembly->image.is_executable};
    needs.is_outdated = false;
    if (run->is_text_program)
      text_program_add_entry_points(&program, run->logged_types);
    else
      find_entry_points(run, &program, input_count);
    is_complete = pipeline_run(&program);
  } while (needs.is_outdated);
  if (!is_complete) return;
  Unit unit;
  unit_start(&unit, &program);
  outputs_add(&run->outputs, &unit);
  observe_unchanged(&program, "emit");
  if (options->has_text_program) text_program_list_types(&unit, run->lasting, &run->logged_types);
}

static void release_flavor(Run *run) {
  universe_close(&run->universe);
  arena_free(&run->attempt);
  arena_free(&run->arena);
}

/* Its files are those of the OMP flavor, in the folder text. What it cannot format is a fault, and no message now. */
static void translate_text_program(Run *run) {
  Outputs *outputs = &run->outputs;
  const char *name = outputs->name;
  outputs->name = text_format(run->lasting, "text/%s", name);
  if (run->logged_types.count) {
    run->is_text_program = true;
    for (int code = 0; code < DIAGNOSTIC_COUNT; code++)
      run->diagnostics->is_silenced[code] |= diagnostic_table[code].severity != SEVERITY_ERROR;
    translate(run, "OMP");
    release_flavor(run);
  } else {
    outputs_remove_flavor(outputs, "OMP");
  }
  outputs->name = name;
}

static void translate_all(Run *run) {
  FOR_EACH (flavor, run->options->flavors) {
    translate(run, flavor);
    release_flavor(run);
  }
  if (run->options->has_text_program && !run->diagnostics->error_count) translate_text_program(run);
  if (!run->diagnostics->error_count) outputs_write(&run->outputs, run->diagnostics);
}

static void *run_guarded(void *argument) {
  Run *run = argument;
  jmp_buf stop;
  run->diagnostics->stop = run->arena.exhausted = run->attempt.exhausted = run->lasting->exhausted = &stop;
  switch (setjmp(stop)) {
  case 0: translate_all(run); break;
  case ARENA_EXHAUSTED:
    release_flavor(run);
    diagnostics_report(run->diagnostics, DIAGNOSTIC_LIMIT, NULL,
                       text_format(run->lasting, "translation needs more than %d MiB of memory", ARENA_LIMIT_MEBIBYTES),
                       NULL);
    break;
  default: release_flavor(run);
  }
  return NULL;
}

bool transcode(const TranscoderOptions *options, Diagnostics *diagnostics) {
  Run run = {.options = options,
             .diagnostics = diagnostics,
             .lasting = diagnostics->arena,
             .outputs = {.options = options,
                         .arena = diagnostics->arena,
                         .name = satellite_name(diagnostics->arena, options->inputs)}};
  diagnostics->program_file = main_input(options->inputs);
  jmp_buf *stop = diagnostics->stop, *exhausted = run.lasting->exhausted;
  bool has_run = system_call_with_stack(STACK_BYTES, run_guarded, &run);
  diagnostics->stop = stop;
  run.lasting->exhausted = exhausted;
  if (!has_run)
    diagnostics_report(diagnostics, DIAGNOSTIC_LIMIT, NULL,
                       text_format(run.lasting, "cannot start a thread: %s", strerror(errno)), NULL);
  if (!diagnostics->error_count) return true;
  outputs_remove(&run.outputs);
  return false;
}
